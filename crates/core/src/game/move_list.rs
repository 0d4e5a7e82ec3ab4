//! Move lists as people write them.

use super::{Action, Game, Random, Stream};
use crate::Result;

/// Plays the moves of `text` from `state`, and returns them.
///
/// Moves may be parted by spaces, commas, semicolons, dashes or nothing (`f5d6c3`), and may be
/// numbered (`1. f5 d6`). A name may have several parts, as in `a2a3` or `11-15`. A forced pass that the list leaves
/// out is played and returned too, but not after the last move. On an error, which names
/// the move by its number, `state` is unchanged.
pub fn parse_moves<G: Game>(game: &G, state: &mut G::State, text: &str) -> Result<Vec<Action>> {
    parse_moves_rolling(game, state, text, None)
}

/// As [`parse_moves`]. With a `seed`, the outcomes of chance that the list leaves out are rolled, after its last
/// move too. Each roll depends only on the seed and on how many came before it.
pub fn parse_moves_rolling<G: Game>(
    game: &G,
    state: &mut G::State,
    text: &str,
    seed: Option<u64>,
) -> Result<Vec<Action>> {
    let (mut current, mut rolls) = (state.clone(), 0);
    let roll = |current: &mut G::State, played: &mut Vec<Action>, rolls: &mut u64| {
        while let Some(seed) = seed.filter(|_| game.is_chance(current)) {
            let outcome = game.roll(current, &mut Random::derived(seed, Stream::Dice, *rolls));
            game.play(current, outcome);
            played.push(outcome);
            *rolls += 1;
        }
    };
    let (mut played, mut legal) = (Vec::new(), Vec::new());
    let (mut parts, mut index) = (split_moves(text), 0);
    while let Some(first) = parts.next() {
        let mut action = read_move(game, &current, text, first, &mut parts);
        if action.is_err() && game.is_chance(&current) {
            roll(&mut current, &mut played, &mut rolls);
            action = read_move(game, &current, text, first, &mut parts);
        }
        if let (Err(_), Some(pass), false) = (&action, game.pass(), game.is_chance(&current)) {
            game.moves(&current, &mut legal);
            if legal == [pass] {
                game.play(&mut current, pass);
                played.push(pass);
                roll(&mut current, &mut played, &mut rolls);
                action = read_move(game, &current, text, first, &mut parts);
            }
        }
        index += 1;
        let action = action.map_err(|error| error.at(format_args!("move {index}")))?;
        rolls += u64::from(game.is_chance(&current));
        game.play(&mut current, action);
        played.push(action);
    }
    if !played.is_empty() {
        roll(&mut current, &mut played, &mut rolls);
    }
    *state = current;
    Ok(played)
}

/// The move that `first` names, alone or with the fewest of the parts that follow it in its word.
/// Those are taken from `rest`. All are slices of `text`.
fn read_move<'a, G: Game>(
    game: &G,
    state: &G::State,
    text: &'a str,
    first: &'a str,
    rest: &mut (impl Iterator<Item = &'a str> + Clone),
) -> Result<Action> {
    /// As in a long capture in checkers.
    const MOST_PARTS: usize = 12;
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    game.parse_move(state, first).or_else(|error| {
        let mut ahead = rest.clone();
        let names = ahead.by_ref().take(MOST_PARTS - 1).map(|last| &text[offset(first)..offset(last) + last.len()]);
        let found = names
            .take_while(|name| !name.contains(char::is_whitespace))
            .find_map(|name| game.parse_move(state, name).ok());
        found.inspect(|_| *rest = ahead).ok_or(error)
    })
}

/// The names in a move list, or their parts, without its separators and move numbers.
pub fn split_moves(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| c.is_whitespace() || ",;|-\"'".contains(c)).flat_map(|word| {
        let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let mut rest =
            if unnumbered.starts_with(['.', ')']) { unnumbered.trim_start_matches(['.', ')']) } else { word };
        std::iter::from_fn(move || {
            let name;
            (name, rest) = rest.split_at(first_name_length(rest));
            Some(name).filter(|name| !name.is_empty())
        })
    })
}

/// A name is `pass`, or runs to the end of its first digits.
fn first_name_length(text: &str) -> usize {
    if text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("pass")) {
        return 4;
    }
    let digits = text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len());
    digits + text[digits..].find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len() - digits)
}

#[cfg(test)]
mod tests {
    use super::split_moves;

    #[test]
    fn separators_and_move_numbers_are_optional() {
        for text in ["f5 D6 pass aa10", "f5D6passaa10", "1. f5, D6;\t2.pass-aa10\n"] {
            assert_eq!(split_moves(text).collect::<Vec<_>>(), ["f5", "D6", "pass", "aa10"]);
        }
    }
}
