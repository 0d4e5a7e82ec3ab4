//! What users type.

use super::{reaches_out, split_line, text};
use crate::arena::{OpeningSource, Sprt, TimeControl};
use crate::env::Reward;
use crate::game::Random;
use crate::input::{format_duration, parse_duration};
use crate::jobs::{Games, Replay, Setup, replay};
use crate::{Spec, Stop};

/// A game's spec, and on the next line a player's, a duration, a clock, a test or a kind of openings.
pub fn specs(data: &[u8]) -> bool {
    let (game, rest) = split_line(data);
    let rest = text(rest);
    for spec in [&game, &rest].into_iter().filter_map(|text| Spec::parse("game", text).ok()) {
        // Quotes may take it past the limit of length.
        assert!(Spec::parse("game", &spec.to_string()).map_or(data.len() > 2000, |again| again == spec));
    }
    if let Ok(duration) = parse_duration(&rest) {
        assert_eq!(parse_duration(&format_duration(duration)), Ok(duration));
    }
    let games = Games::built_in();
    let Some(game) = games.open(&game).ok().filter(|_| !reaches_out(&rest)) else { return false };
    assert_eq!(games.open(&game.spec()).map(|again| again.spec()), Ok(game.spec()));
    game.replay(&Setup::new(game.spec())).expect("every game has a start");
    let drawn = matches!(OpeningSource::parse(&rest), Ok(OpeningSource::Drawn { .. }));
    drawn
        | game.arena_game().enter(std::slice::from_ref(&rest), false).is_ok()
        | TimeControl::parse(&rest).is_ok()
        | Sprt::parse(&rest).is_ok()
}

/// A game's spec, and then a position.
pub fn positions(data: &[u8]) -> bool {
    let (game, position) = split_line(data);
    let Some(found) = reach(&Setup { position: Some(text(position)), ..Setup::new(game) }) else { return false };
    // A position that no game leads to must still be safe to play from.
    let mut env = Games::built_in().env(&found.game, Reward::Margin).expect("the spec was printed by us");
    let mut player = env.entrant("mcts:sims=2,value=handcrafted").expect("every game has this player")();
    if env.reset_to(&found.position).is_ok() && env.to_move().is_some() {
        let action = player.choose(&*env, &mut Random::new(0), &Stop::new()).expect("the game is not over");
        env.step(action).expect("its move is legal");
    }
    true
}

/// A game's spec, and then a move list.
pub fn moves(data: &[u8]) -> bool {
    let (game, moves) = split_line(data);
    let setup = Setup { moves: text(moves), ..Setup::new(game) };
    let Some(found) = reach(&setup) else { return false };
    assert_eq!(replay(&Games::built_in(), &Setup { moves: found.moves.join(" "), ..setup }), Ok(found));
    true
}

/// Where a setup leads, after a check that this position reads back as it is printed.
fn reach(setup: &Setup) -> Option<Replay> {
    let games = Games::built_in();
    let found = replay(&games, setup).ok()?;
    let again = replay(&games, &Setup { position: Some(found.position.clone()), ..Setup::new(&found.game) });
    assert_eq!(again.map(|again| (again.position, again.legal)), Ok((found.position.clone(), found.legal.clone())));
    Some(found)
}
