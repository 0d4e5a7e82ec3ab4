//! Checking a game written in Python: for the slips that only such a game can make, and then as any other.

use std::collections::HashSet;

use plyground::game::chance::{check_chance, moves_or_outcomes};
use plyground::game::{Game, Random, USE_CHANCE_MOVES, check_conformance, has_chance};
use plyground::{Error, Result};
use pyo3::prelude::*;

use crate::game::{PythonGame, PythonState, REPEATS};
use crate::watch::Watch;

/// In each position, `child` is tried with this many moves.
const CHILDREN: usize = 4;

/// The `quick` check before a job leaves out the names of moves, on which no result depends.
#[pyfunction]
pub fn check_game(game: &Bound<'_, PyAny>, games: usize, seed: u64, quick: bool) -> PyResult<()> {
    let (watch, mut random) = (Watch::default(), Random::new(seed));
    let rules = PythonGame::new(game, &watch, false)?;
    let (rules, conforming) = if quick { (rules.with_numbered_moves(), 1) } else { (rules, games) };
    watch.aside(game.py(), || {
        // This finds an endless game in a fraction of the time that the next check would.
        if has_chance(&rules) {
            check_chance(&rules, &mut random.clone()).map_err(|error| error.at(rules.spec()))?;
        }
        (0..games).try_for_each(|_| check_states(&rules, &mut random)).map_err(|error| error.at(rules.spec()))?;
        check_conformance(&rules, conforming, seed).map_err(|error| Error::input(error.to_string()))
    })
}

/// Plays one random game, in which no state may change, nor come round again unless the game has dice.
fn check_states(game: &PythonGame, random: &mut Random) -> Result<()> {
    let (mut state, mut earlier, mut moves) = (game.start(random), HashSet::new(), Vec::new());
    while game.to_move(&state).is_some() {
        let position = game.position(&state);
        let refuse = |problem: &str| Err(Error::input(format!("in the position {position:.400}, {problem}")));
        if !has_chance(game) && !earlier.insert(position.clone()) {
            return refuse(REPEATS);
        }
        moves_or_outcomes(game, &state, &mut moves);
        if !state.is_unchanged() {
            return refuse("`legal_actions`, `score` or `observation` changed the state; change a copy");
        }
        let child = |action| -> PythonState {
            let mut child = state.clone();
            game.play(&mut child, action);
            child
        };
        random.shuffle(&mut moves);
        for &action in moves.iter().take(CHILDREN) {
            let first = child(action);
            if !state.is_unchanged() {
                return refuse("`child` changed the state that it was given; copy the lists and arrays inside it too");
            } else if first != child(action) {
                return refuse(&format!(
                    "`child` gave two different states for one action, so it is not repeatable; {USE_CHANCE_MOVES}"
                ));
            }
        }
        state = child(if game.is_chance(&state) { game.roll(&state, random) } else { moves[0] });
    }
    Ok(())
}
