//! What users type.

use super::{reaches_out, split_line, text};
use crate::arena::{OpeningSource, Sprt, TimeControl};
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
    replay(&games, &Setup::new(game.spec())).expect("every game has a start");
    let drawn = matches!(OpeningSource::parse(&rest), Ok(OpeningSource::Drawn { .. }));
    drawn | game.entrant(&rest, false).is_ok() | TimeControl::parse(&rest).is_ok() | Sprt::parse(&rest).is_ok()
}

/// A game's spec, and then a position.
pub fn positions(data: &[u8]) -> bool {
    let (game, position) = split_line(data);
    let Some(found) = reach(&setup(&game, Some(text(position)), "")) else { return false };
    // A position that no game leads to must still be safe to play from.
    let mut env = Games::built_in().open(&found.game).map(|game| game.start()).expect("the spec was printed by us");
    let mut player =
        (env.game().entrant("mcts:sims=2,value=handcrafted", false).expect("every game has this player").player)();
    if env.reset_to(&found.position).is_ok() && env.to_move().is_some() {
        let decision =
            player.choose(&*env, Default::default(), &mut Random::new(0), &Stop::new()).expect("the game is not over");
        env.step_and_roll(decision.action, &mut Random::new(0)).expect("its move is legal");
    }
    true
}

/// A game's spec, and then a move list.
pub fn moves(data: &[u8]) -> bool {
    let (game, moves) = split_line(data);
    let Some(found) = reach(&setup(&game, None, &text(moves))) else { return false };
    assert_eq!(replay(&Games::built_in(), &setup(&game, None, &found.moves.join(" "))), Ok(found));
    true
}

fn setup(game: &str, position: Option<String>, moves: &str) -> Setup {
    let mut setup = Setup::new(game);
    (setup.position, setup.moves) = (position, moves.into());
    setup
}

/// Where a setup leads, after a check that this position reads back as it is printed.
fn reach(start: &Setup) -> Option<Replay> {
    let games = Games::built_in();
    let found = replay(&games, start).ok()?;
    let again = replay(&games, &setup(&found.game, Some(found.position.clone()), ""));
    assert_eq!(again.map(|again| (again.position, again.legal)), Ok((found.position.clone(), found.legal.clone())));
    Some(found)
}
