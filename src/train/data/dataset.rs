//! The samples of a folder of shards, in a part to learn from and a part that is held out.

use std::path::Path;

use crate::game::{Action, Game, Unit, Value};
use crate::train::config::Config;
use crate::{Error, Result};
use plyground_lab::train::data::shard::{Expected, Shard, files};

/// One position in this many is held out, up to a limit that keeps measuring cheap.
const HELD_OUT_ONE_IN: usize = 20;
const MOST_HELD_OUT: usize = 20_000;
/// The positions of a game resemble each other, so they are held out in runs of about this many.
const HELD_OUT_RUN: usize = 1000;
/// Small shards are checked together for their point of view, once they have this many rows.
const CHECKED_TOGETHER: usize = 5000;

/// A position with its targets.
pub(super) struct Row<G: Game> {
    pub state: G::State,
    pub value: Value,
    /// Empty if it trains no prior.
    pub prior: Box<[(Action, f32)]>,
}

pub(super) struct Dataset<G: Game> {
    pub training: Vec<Row<G>>,
    pub held_out: Vec<Row<G>>,
    pub checksum: u32,
}

impl<G: Game> Dataset<G> {
    /// `unit` is the model's.
    pub fn read(game: &G, path: &Path, config: &Config, unit: Unit) -> Result<Self> {
        let (shape, actions) = (game.observation_shape(), game.actions());
        let expected = Expected { spec: game.spec(), shape, actions, unit };
        let (mut rows, mut checksum) = (Vec::new(), crc32fast::Hasher::new());
        let (files, mut first_unchecked) = (files(path)?, 0);
        for file in &files {
            let shard = Shard::read(file, &expected).map_err(|error| error.at(file.display()))?;
            checksum.combine(&shard.checksum);
            for index in 0..shard.values.len() {
                let row = row(game, &shard, index, config.selfplay.radius);
                rows.push(row.map_err(|error| error.at(format_args!("{}: row {index}", file.display())))?);
            }
            let unchecked = &rows[first_unchecked..];
            if game.players() == 2 && (unchecked.len() >= CHECKED_TOGETHER || files.last() == Some(file)) {
                super::point_of_view::check(game, unchecked).map_err(|error| error.at(file.display()))?;
                first_unchecked = rows.len();
            }
        }
        let (count, mut index) = (rows.len(), 0..);
        if count < HELD_OUT_ONE_IN {
            let problem = format!("it has {count} positions; give at least {HELD_OUT_ONE_IN}");
            return Err(Error::input(problem).at(path.display()));
        }
        let held_out = rows.extract_if(.., |_| index.next().is_some_and(|index| is_held_out(index, count))).collect();
        Ok(Self { training: rows, held_out, checksum: checksum.finalize() })
    }
}

/// The runs are spread evenly over the data.
fn is_held_out(index: usize, count: usize) -> bool {
    let wanted = (count / HELD_OUT_ONE_IN).min(MOST_HELD_OUT);
    let runs = wanted.div_ceil(HELD_OUT_RUN);
    index % (count / runs) >= count / runs - wanted / runs
}

/// A prior lists the moves that a search within `radius` would, and any others that the policy plays.
fn row<G: Game>(game: &G, shard: &Shard, index: usize, radius: usize) -> Result<Row<G>> {
    let (state, actions) = (state(game, shard, index)?, game.actions());
    let refuse = |problem: String| Err(Error::input(format!("in the position {}, {problem}", game.position(&state))));
    let (mut moves, mut legal) = (Vec::new(), vec![false; actions]);
    if game.is_chance(&state) {
        return refuse("chance moves next; give positions in which a player is to move".into());
    }
    game.moves(&state, &mut moves);
    moves.iter().for_each(|&action| legal[usize::from(action)] = true);
    if moves.is_empty() {
        return refuse("the game is over; leave out finished games".into());
    } else if shard.masks.as_ref().is_some_and(|masks| masks[index * actions..][..actions] != legal) {
        return refuse(format!("the legal actions are {moves:?}, and `masks` has others"));
    }
    let policy = shard.policies.as_ref().map_or(&[][..], |policies| &policies[index * actions..][..actions]);
    let total: f32 = policy.iter().sum();
    if !total.is_finite() || policy.iter().any(|&weight| weight < 0.0) {
        return refuse("`policies` has a negative number or NaN; give probabilities or counts, not logits".into());
    } else if let Some(action) = policy.iter().zip(&legal).position(|(&weight, &legal)| weight > 0.0 && !legal) {
        return refuse(format!("`policies` plays the illegal action {action}; the legal ones are {moves:?}"));
    }
    let mut prior = Vec::new();
    if total > 0.0 {
        let (mut nearby, share) = (Vec::new(), |action: Action| policy[usize::from(action)] / total);
        game.nearby_moves(&state, radius, &mut nearby);
        moves.retain(|&action| share(action) > 0.0 || nearby.binary_search(&action).is_ok());
        prior.extend(moves.iter().map(|&action| (action, share(action))));
    }
    Ok(Row { state, value: Value(shard.values[index]), prior: prior.into() })
}

/// A row's position, which must have the row's observation.
fn state<G: Game>(game: &G, shard: &Shard, index: usize) -> Result<G::State> {
    let size = game.observation_shape().iter().product();
    let observation = &shard.observations[index * size..][..size];
    let given = shard.positions.as_ref().map(|positions| positions[index].clone());
    let text = given.or_else(|| game.observed_position(observation)).ok_or_else(|| {
        Error::input("this game's observations do not show the whole position; add the array `positions`")
    })?;
    let (state, mut own) = (game.parse_position(&text)?, vec![0.0; size]);
    game.observe(&state, &mut own);
    if own.iter().zip(observation).any(|(&own, &marked)| (own != 0.0) != marked) {
        return Err(Error::input(format!(
            "the observation is not that of {text}; give the game's own planes, from the side of the player to move"
        )));
    }
    Ok(state)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_twentieth_is_held_out_in_long_runs() {
        for (count, held, runs) in [(20, 1, 1), (999, 49, 1), (100_003, 5000, 5), (1_000_000, 20_000, 20)] {
            let flags: Vec<bool> = (0..count).map(|index| is_held_out(index, count)).collect();
            assert_eq!(flags.iter().filter(|&&flag| flag).count(), held);
            assert_eq!(flags.windows(2).filter(|pair| pair == &[false, true]).count(), runs);
        }
    }
}
