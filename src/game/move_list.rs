//! Move lists as people write them.

use super::{Action, Game};
use crate::Result;

/// Plays the moves of `text` from `state`, and returns them.
///
/// Moves may be parted by spaces, commas, semicolons, dashes or nothing (`f5d6c3`), and may be
/// numbered (`1. f5 d6`). A forced pass that the list leaves out is played and returned too, but
/// not after the last move. On an error, which names the move by its number, `state` is unchanged.
pub(crate) fn parse_moves<G: Game>(game: &G, state: &mut G::State, text: &str) -> Result<Vec<Action>> {
    let mut current = state.clone();
    let (mut played, mut legal) = (Vec::new(), Vec::new());
    for (index, name) in split_moves(text).enumerate() {
        let mut action = game.parse_move(&current, name);
        if let (Err(_), Some(pass)) = (&action, game.pass()) {
            game.moves(&current, &mut legal);
            if legal == [pass] {
                game.play(&mut current, pass);
                played.push(pass);
                action = game.parse_move(&current, name);
            }
        }
        let action = action.map_err(|error| error.at(format_args!("move {}", index + 1)))?;
        game.play(&mut current, action);
        played.push(action);
    }
    *state = current;
    Ok(played)
}

/// The names in a move list, without its separators and move numbers.
pub(crate) fn split_moves(text: &str) -> impl Iterator<Item = &str> {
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
