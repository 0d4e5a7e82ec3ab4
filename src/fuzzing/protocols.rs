//! What other programs say. The first line names the protocol.

use std::io::Cursor;

use super::{split_line, temporary};
use crate::game::Random;
use crate::jobs::{EngineSettings, Games, engine};
use crate::protocol::Protocol;
use crate::{Spec, Stop};

/// A GUI's commands to our engine.
pub fn commands(data: &[u8]) -> bool {
    let (protocol, lines) = split_line(data);
    let settings = EngineSettings { protocol, player: "greedy".into(), game: None, seed: 0 };
    let mut answers = Vec::new();
    engine(&Games::built_in(), &settings, Box::new(Cursor::new(lines.to_vec())), &mut answers).is_ok()
        && !answers.is_empty()
}

/// An outside engine's output, which `cat` plays back.
pub fn replies(data: &[u8]) -> bool {
    let (protocol, lines) = split_line(data);
    let Ok(protocol) = Protocol::parse(&protocol) else { return false };
    let (file, mut player) = (temporary(lines), Spec::new("player", "external"));
    player.set("protocol", protocol.name());
    player.set("cmd", format!("cat {}", shlex::try_quote(&file.path().to_string_lossy()).expect("a path has no NUL")));
    let env =
        Games::built_in().open(protocol.game()).map(|game| game.start()).expect("the protocol's game is built in");
    env.game().entrant(&player.to_string(), false).is_ok_and(|entrant| {
        (entrant.player)().choose(&*env, Default::default(), &mut Random::new(0), &Stop::new()).is_ok()
    })
}
