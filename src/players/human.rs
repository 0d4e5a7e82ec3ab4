//! `human`: asks a person, through whatever input the front end supplies.

use super::kind::{AboutPlayer, Recipe};
use super::settings::{Ask, Settings};
use super::{Decision, Player, Turn};
use crate::game::{Game, Random};
use crate::{Error, Result};

pub(super) const ABOUT: AboutPlayer =
    AboutPlayer { name: "human", keys: &[], summary: "asks at the terminal", seats: &[1, 2] };

pub(super) fn read<G: Game>(game: &G, settings: &mut Settings) -> Result<Recipe<G>> {
    let refusal = || Error::input("`human` has no terminal to ask at here; use `plyground play` to play yourself");
    let (game, ask) = (game.clone(), settings.resources.ask.clone().ok_or_else(refusal)?);
    Ok(Recipe::new(false, move || Human { game: game.clone(), ask: ask.clone() }))
}

struct Human<G> {
    game: G,
    ask: Ask,
}

impl<G: Game> Player<G> for Human<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, _: &mut Random) -> Result<Decision> {
        let mut notice = self.game.render(turn.state);
        loop {
            let answer = (self.ask)(&format!("{notice}your move: "))?;
            turn.stop.check()?;
            let answer = answer.ok_or_else(|| Error::input("the input ended before the game did"))?;
            match answer.trim_start_matches('\u{feff}').trim() {
                "" => notice.clear(),
                word if word.eq_ignore_ascii_case("quit") => return Err(Error::Interrupted),
                name => match self.game.parse_move(turn.state, name) {
                    Ok(action) => return Ok(Decision::unexplained(action, turn.explain)),
                    Err(error) => notice = format!("{error}\n"),
                },
            }
        }
    }
}
