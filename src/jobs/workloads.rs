//! The loops that [`bench`](super::bench) times on one thread.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;

use super::{Tally, Workload};
use crate::env::{Env, VecEnv};
use crate::game::{Action, Game, Random, play_and_roll};
use crate::players::{Catalog, Decision, Turn};
use crate::{Error, Result, Stop};

/// Steps between two looks at the clock, which costs as much as dozens of them.
const BATCH: usize = 4096;
const ENVS: usize = 256;
const POSITIONS: usize = 64;

pub(super) fn run<G: Game>(catalog: &Catalog<G>, workload: &Workload, time: Duration, stop: &Stop) -> Result<Tally> {
    let (game, mut random) = (catalog.game(), Random::new(1));
    let mut env = Env::new(game.clone());
    if env.is_done() {
        return Err(Error::input(format!("every start of {} is already over; use a larger board", game.spec())));
    }
    let start = env.state().clone();
    match workload {
        Workload::EnvSteps => repeat(time, stop, &mut || env_steps(&mut env, &mut random)),
        Workload::VecEnvSteps => {
            let mut observations = vec![0.0; ENVS * env.observation_space().size()];
            let mut masks = vec![false; ENVS * game.actions()];
            let (mut batch, mut actions) = (VecEnv::new(env, ENVS, 1)?, Vec::<Action>::new());
            repeat(time, stop, &mut || {
                for _ in 0..BATCH / ENVS {
                    actions.clear();
                    actions.extend(batch.envs().iter().filter_map(|env| env.legal().sample(&mut random)));
                    batch.step(&actions)?;
                    batch.observe_into(black_box(&mut observations));
                    batch.masks_into(black_box(&mut masks));
                }
                Ok(BATCH as u64)
            })
        }
        Workload::Playouts => {
            let mut scratch = Vec::new();
            repeat(time, stop, &mut || {
                let (mut playouts, mut plies) = (0, 0);
                while plies < BATCH as u32 {
                    plies += game.playout(black_box(&mut start.clone()), &mut random, &mut scratch);
                    playouts += 1;
                }
                Ok(playouts)
            })
        }
        Workload::Nodes(spec) => {
            let positions: Vec<_> = (0..POSITIONS).map(|_| middle_game(game, &start, &mut random)).collect();
            search(catalog, spec, &positions, |decision| decision.nodes, time, stop)
        }
        Workload::Simulations(spec) => search(catalog, spec, &[start], |decision| decision.playouts, time, stop),
    }
}

/// Adds up what `batch` counts until `time` has passed.
fn repeat(time: Duration, stop: &Stop, batch: &mut dyn FnMut() -> Result<u64>) -> Result<Tally> {
    let (started, mut count) = (ThreadTime::now(), 0);
    loop {
        stop.check()?;
        count += batch()?;
        let elapsed = started.elapsed();
        if elapsed >= time {
            return Ok((count, elapsed));
        }
    }
}

fn env_steps<G: Game>(env: &mut Env<G>, random: &mut Random) -> Result<u64> {
    let mut steps = 0;
    while steps < BATCH as u64 {
        match env.legal().sample(random) {
            Some(action) => {
                black_box(env.step(action)?);
                steps += 1;
            }
            None => env.reset_next(),
        }
    }
    Ok(steps)
}

/// Each search starts from nothing, as the first of a game does.
fn search<G: Game>(
    catalog: &Catalog<G>,
    spec: &str,
    positions: &[G::State],
    count: fn(&Decision) -> u64,
    time: Duration,
    stop: &Stop,
) -> Result<Tally> {
    let (mut player, mut random, mut searches) = (catalog.entrant(spec)?.player(), Random::new(1), 0);
    repeat(time, stop, &mut || {
        searches += 1;
        player.new_game()?;
        Ok(count(&player.choose(&Turn::new(&positions[searches % positions.len()], stop), &mut random)?))
    })
}

/// A position from a quarter to two thirds of the way through a random game.
fn middle_game<G: Game>(game: &G, start: &G::State, random: &mut Random) -> G::State {
    let (mut state, mut line, mut moves) = (start.clone(), Vec::new(), Vec::new());
    while game.to_move(&state).is_some() {
        line.push(state.clone());
        game.moves(&state, &mut moves);
        game.starts().narrow_opening(&state, &mut moves);
        play_and_roll(game, &mut state, random.pick(&moves), random);
    }
    let (first, last) = (line.len() / 4, line.len() * 2 / 3);
    line.swap_remove(first + random.below(last - first))
}
