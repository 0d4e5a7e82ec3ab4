//! Features for any game on a grid: what its observation shows in tuples of cells.
//!
//! A position's features are the contents of every tuple. A move's are the contents of the tuples
//! that it concerns, with weights of their own, so that no move has to be played to judge it.

mod codes;
mod defaults;

mod tables;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::sync::Arc;

pub use codes::find_overlaps;
pub use tables::{Board, Indices, PriorInputs, TABLE_ENTRIES, TupleSet, stage};

use super::bitboards::WriteBits;
use super::{Action, Feature, Game, Grid, Layout, Patterns, Plan, Unit};
use crate::Result;
use crate::portable::{PortableFeatures, PortableTuples};

/// The patterns of the plan's tuples, or of default lines and blocks if it has none. Only the first
/// `planes` of the observation are read: one that marks the remaining cells would add nothing.
pub fn tuple_patterns<G: Game>(game: &G, plan: &Plan, planes: usize) -> Result<Box<dyn Patterns<G>>> {
    tuples_within(game, plan, planes, TABLE_ENTRIES)
}

/// As [`tuple_patterns`], where a default tuple has at most `entries` entries.
pub fn tuples_within<G: Game>(game: &G, plan: &Plan, planes: usize, entries: usize) -> Result<Box<dyn Patterns<G>>> {
    super::check_same_rules(&plan.game, &game.spec(), game.starts().start_keys())?;
    let shape @ [_, rows, cols] = game.observation_shape();
    let grid = Grid { rows, cols };
    let (unit, scale) = default_unit(game);
    let prior = if game.grid() == Some(grid) { PriorInputs::OwnCell } else { PriorInputs::EachAction };
    let board = Board {
        grid,
        planes,
        overlaps: if plan.is_new { find_overlaps(game, planes) } else { plan.overlaps.clone() },
        actions: game.actions(),
        players: game.players(),
        prior,
        symmetries: game.symmetries(),
    };
    let tables = TupleSet::new(board, plan, scale, entries)?;
    let blank = Indices::new(&tables);
    let bitboards = game.bitboards().filter(|bitboards| bitboards.planes == planes && tables.board.overlaps.is_empty());
    let words = bitboards.as_ref().map_or(0, |bitboards| planes + bitboards.move_planes) * grid.cells().div_ceil(64);
    Ok(Box::new(TuplePatterns {
        write_bits: bitboards.map(|bitboards| bitboards.write),
        words: vec![0; words],
        game: game.clone(),
        tables: Arc::new(tables),
        unit,
        observation: vec![0.0; shape.iter().product()],
        codes: vec![0; grid.cells()],
        seen: [(blank.clone(), vec![0; words]), (blank, vec![0; words])],
    }))
}

/// The unit of a model whose game names none, and the size of a typical value in it.
pub fn default_unit<G: Game>(game: &G) -> (Unit, usize) {
    match (game.players(), game.largest_margin()) {
        (1, _) => (Unit::Points, game.observation_shape()[1..].iter().product()),
        // Searches average results over the dice, and a mean margin says little of those.
        (_, largest) if largest <= 1 || super::has_chance(game) => (Unit::Logit, 1),
        (_, i32::MAX) => (Unit::Margin { scale: 1.0 }, 1),
        (_, largest) => (Unit::Margin { scale: largest as f32 / 4.0 }, (largest as usize).div_ceil(4)),
    }
}

#[derive(Clone)]
struct TuplePatterns<G: Game> {
    game: G,
    tables: Arc<TupleSet>,
    unit: Unit,
    /// A faster way to the planes than the observation, if the game has one.
    write_bits: Option<WriteBits<G>>,
    /// Scratch.
    words: Vec<u64>,
    observation: Vec<f32>,
    codes: Vec<u8>,
    /// The last position with each player to move. Observations are the mover's, so those of
    /// different players have little in common. Its bits are beside it.
    seen: [(Indices, Vec<u64>); 2],
}

thread_local! {
    /// An observation and its codes, since [`Patterns::stage`] cannot write to the patterns' own.
    static STAGE_SCRATCH: RefCell<(Vec<f32>, Vec<u8>)> = RefCell::default();
}

impl<G: Game> TuplePatterns<G> {
    fn follow(&mut self, state: &G::State) -> (&Indices, &TupleSet) {
        let (seen, seen_words) = &mut self.seen[self.game.to_move(state).map_or(0, |seat| seat.index())];
        if let Some(write) = self.write_bits {
            write(&self.game, state, &mut self.words);
            seen.follow_bits(seen_words, &self.words, &self.tables);
            std::mem::swap(seen_words, &mut self.words);
        } else {
            self.game.observe(state, &mut self.observation);
            self.tables.board.read_codes(&self.observation, &mut self.codes);
            seen.follow(&self.codes, &self.tables);
        }
        (seen, &self.tables)
    }
}

impl<G: Game> Patterns<G> for TuplePatterns<G> {
    fn layout(&self) -> Layout {
        let TupleSet { stages, features, move_features, head, .. } = *self.tables;
        Layout { stages, features, move_features, dense_head: head, unit: self.unit }
    }

    fn plan(&self) -> Plan {
        self.tables.plan(self.game.spec())
    }

    fn fork(&self) -> Box<dyn Patterns<G>> {
        Box::new(self.clone())
    }

    fn features(&mut self, state: &G::State, out: &mut Vec<Feature>) {
        self.features_and_stage(state, out);
    }

    fn move_features(&mut self, state: &G::State, moves: &[Action], out: &mut Vec<Feature>, ends: &mut Vec<u32>) {
        let (seen, tables) = self.follow(state);
        for &action in moves {
            let feature = |&(lookup, shift): &(u32, u32)| {
                Feature::new(seen.features[lookup as usize].wrapping_add(shift) as usize)
            };
            out.extend(tables.concerns[usize::from(action)].iter().map(feature));
            ends.push(out.len() as u32);
        }
    }

    fn stage(&self, state: &G::State) -> usize {
        if self.tables.stages == 1 {
            return 0;
        }
        STAGE_SCRATCH.with_borrow_mut(|(observation, codes)| {
            observation.resize(self.observation.len(), 0.0);
            codes.resize(self.codes.len(), 0);
            self.game.observe(state, observation);
            self.tables.board.read_codes(observation, codes);
            self.tables.stage(codes.iter().filter(|&&code| code != 0).count())
        })
    }

    fn features_and_stage(&mut self, state: &G::State, out: &mut Vec<Feature>) -> usize {
        let (seen, tables) = self.follow(state);
        out.extend(seen.features.iter().map(|&index| Feature::new(index as usize)));
        if tables.stages == 1 { 0 } else { tables.stage(seen.marked()) }
    }

    fn scale(&self, _: &G::State) -> f32 {
        self.tables.scale as f32
    }

    fn canonical(&self, index: usize) -> usize {
        self.tables.canonical(index)
    }

    fn canonical_move(&self, index: usize) -> usize {
        self.tables.canonical_move(index)
    }

    fn portable(&self) -> Option<Box<dyn PortableFeatures>> {
        let column = |part: fn(&(u32, u32)) -> u32| {
            self.tables.concerns.iter().map(|pairs| pairs.iter().map(|pair| part(pair) as usize).collect()).collect()
        };
        let reading = self.tables.reading((0..self.tables.board.radix()).collect(), |marked| self.tables.stage(marked));
        Some(Box::new(PortableTuples { reading, concerned: column(|pair| pair.0), shifts: column(|pair| pair.1) }))
    }
}
