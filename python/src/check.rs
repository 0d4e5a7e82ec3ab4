//! Checking a game written in Python: for the slips that only such a game can make, and then as any other.

use std::collections::HashSet;

use plyground::game::{Game, Random, check_conformance};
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
        (0..games).try_for_each(|_| check_states(&rules, &mut random)).map_err(|error| error.at(rules.spec()))?;
        check_conformance(&rules, conforming, seed).map_err(|error| Error::input(error.to_string()))
    })
}

/// Plays one random game, in which no state may change or come round again.
fn check_states(game: &PythonGame, random: &mut Random) -> Result<()> {
    let (mut state, mut earlier, mut moves) = (game.start(random), HashSet::new(), Vec::new());
    while game.to_move(&state).is_some() {
        let position = game.position(&state);
        let refuse = |problem: &str| Err(Error::input(format!("in the position {position:.400}, {problem}")));
        if !earlier.insert(position.clone()) {
            return refuse(REPEATS);
        }
        game.moves(&state, &mut moves);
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
                return refuse("`child` gave two different states for one action; chance may enter only in `start`");
            }
        }
        state = child(moves[0]);
    }
    Ok(())
}
