//! `human`: asks a person, through whatever input the front end supplies.

use super::kind::AboutPlayer;
use super::reader::{Ask, SpecReader};
use super::{Decision, Player, Turn};
use crate::game::{Game, Random};
use crate::{Error, Result};

pub(super) const ABOUT: AboutPlayer = AboutPlayer { name: "human", keys: &[], settings: &[], seats: &[1, 2] };

pub(super) struct Config(Ask);

pub(super) fn read(reader: &mut SpecReader) -> Result<Config> {
    let refusal = || Error::input("`human` has no terminal here; use `plyground play`, or Python's `plyground.play`");
    reader.resources.ask.clone().map(Config).ok_or_else(refusal)
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        Human { game: game.clone(), ask: self.0.clone() }
    }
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
