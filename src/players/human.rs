//! `human`: asks a person, through whatever input the front end has handed the catalog.

use std::sync::Arc;

use super::catalog::Recipe;
use super::settings::Settings;
use super::{AboutPlayer, Catalog, Decision, Player, Turn};
use crate::game::{Game, Random};
use crate::{Error, Result};

pub(super) const ABOUT: AboutPlayer =
    AboutPlayer { name: "human", keys: &[], summary: "asks at the terminal", seats: &[1, 2] };

/// See [`Catalog::set_human_input`].
pub(super) type Ask = Arc<dyn Fn(&str) -> Result<Option<String>> + Send + Sync>;

pub(super) fn read<G: Game>(catalog: &Catalog<G>, _: &mut Settings) -> Result<Recipe<G>> {
    let refusal = || Error::input("`human` has no terminal to ask at here; use `plyground play` to play yourself");
    let (game, ask) = (catalog.game().clone(), catalog.ask.clone().ok_or_else(refusal)?);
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
