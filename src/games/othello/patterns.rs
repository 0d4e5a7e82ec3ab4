//! Othello's features: the contents of tuples of cells, by stage. A move's features are those of
//! the position that it leads to, with weights of their own.

use std::sync::Arc;

use super::bitboard::Bitboard;
use super::byte_sums::ByteSums;
use super::lookups::{LONGEST_TUPLE, Lanes, Lookups};
use super::tuples::default_tuples;
use super::{Othello, State};
use crate::game::{Action, Feature, Grid, Layout, Patterns, Plan, Seat, Unit};
use crate::games::settings;
use crate::input::excerpt;
use crate::{Error, Result, simd};

const DEFAULT_STAGES: usize = 8;
const MOST_STAGES: usize = 64;
/// Priors have fewer samples to learn from than values.
const PRIOR_STAGES: usize = 3;
const MOST_TUPLES: usize = 512;
const MOST_WEIGHTS: usize = 1 << 26;

#[derive(Clone)]
pub(super) struct TuplePatterns<B> {
    game: Othello<B>,
    lookups: Arc<Lookups>,
    /// The faster way to the lanes, where the board is small enough.
    byte_sums: Option<Arc<ByteSums>>,
    stages: usize,
    /// The stage for each number of discs.
    stage_by_discs: Arc<[u8]>,
    /// The black and white discs that `lanes` describes.
    seen: [B; 2],
    lanes: Vec<Lanes>,
}

impl<B: Bitboard> TuplePatterns<B> {
    pub(super) fn new(game: &Othello<B>, plan: &Plan) -> Result<Self> {
        let grid = game.geometry.grid;
        if settings::grid(&settings::trained_game(plan, "othello")?, 8, 4..=26)? != grid {
            return Err(Error::input("an Othello model plays only the board size that it was trained on"));
        }
        let stages = plan.stages.unwrap_or(DEFAULT_STAGES);
        if !(1..=MOST_STAGES).contains(&stages) || plan.tuples.len() > MOST_TUPLES {
            return Err(Error::input(format!("use 1 to {MOST_STAGES} `stages`, and at most {MOST_TUPLES} `tuples`")));
        }
        let named = plan.tuples.iter().map(|names| parse_tuple(grid, names)).collect::<Result<Vec<_>>>()?;
        let lookups = Lookups::new(grid, if named.is_empty() { default_tuples(grid) } else { named });
        if lookups.features * PRIOR_STAGES > Feature::LIMIT || lookups.features * stages > MOST_WEIGHTS {
            return Err(Error::input("the model would be too large; use fewer `stages`, or fewer or shorter `tuples`"));
        }
        Ok(Self {
            game: game.clone(),
            stages,
            stage_by_discs: (0..=grid.cells()).map(|discs| stage(grid, discs, stages) as u8).collect(),
            seen: [B::NONE; 2],
            lanes: vec![[0; 16]; lookups.registers],
            byte_sums: ByteSums::new(&lookups, grid.cells()).map(Arc::new),
            lookups: Arc::new(lookups),
        })
    }

    /// Brings the lanes to `state`, and returns the sign that makes them the mover's.
    #[inline(always)]
    fn follow(&mut self, state: &State<B>) -> i32 {
        let now = Seat::BOTH.map(|seat| state.discs(seat));
        let before = std::mem::replace(&mut self.seen, now);
        add_changes(&mut self.lanes, &self.lookups.steps, before, now);
        if state.mover == Seat::First { 1 } else { -1 }
    }

    #[inline(always)]
    fn append(&mut self, state: &State<B>, offset: usize, out: &mut Vec<Feature>) {
        if let Some(sums) = &self.byte_sums {
            let features = sums.features(state.own.words()[0], state.opponent.words()[0]);
            let features = &features[..self.lookups.centres.len()];
            return out.extend(features.iter().map(|&feature| Feature::new(offset + feature as usize)));
        }
        let sign = self.follow(state);
        let lanes = self.lookups.centres.iter().zip(self.lanes.as_flattened());
        out.extend(lanes.map(|(&centre, &lane)| Feature::new(offset + index(centre, sign, lane))));
    }
}

#[inline(always)]
fn index(centre: i32, sign: i32, lane: i16) -> usize {
    centre.wrapping_add(sign.wrapping_mul(lane.into())) as u32 as usize
}

#[inline(always)]
fn add_changes<B: Bitboard>(lanes: &mut [Lanes], steps: &[Lanes], before: [B; 2], now: [B; 2]) {
    let digit = |[black, white]: [B; 2], cell: usize| i16::from(black.has(cell)) - i16::from(white.has(cell));
    let registers = lanes.len();
    ((before[0] ^ now[0]) | (before[1] ^ now[1])).each(
        #[inline(always)]
        |cell| {
            let change = digit(now, cell) - digit(before, cell);
            for (lanes, steps) in lanes.iter_mut().zip(&steps[cell * registers..][..registers]) {
                *lanes = std::array::from_fn(|lane| lanes[lane].wrapping_add(steps[lane].wrapping_mul(change)));
            }
        },
    );
}

fn stage(grid: Grid, discs: usize, stages: usize) -> usize {
    (discs.saturating_sub(4) * stages / (grid.cells() - 4)).min(stages - 1)
}

fn parse_tuple(grid: Grid, names: &[String]) -> Result<Vec<usize>> {
    let cells: Vec<usize> = names.iter().take(LONGEST_TUPLE).filter_map(|name| grid.parse_cell(name)).collect();
    let repeats = (1..cells.len()).any(|at| cells[..at].contains(&cells[at]));
    if cells.is_empty() || cells.len() != names.len() || repeats {
        let tuple = excerpt(&names.join(" "));
        return Err(Error::input(format!(
            "the tuple `{tuple}` must be 1 to {LONGEST_TUPLE} different cells of the board"
        )));
    }
    Ok(cells)
}

impl<B: Bitboard> Patterns<Othello<B>> for TuplePatterns<B> {
    fn layout(&self) -> Layout {
        let features = self.lookups.features;
        let unit = Unit::Margin { scale: self.game.geometry.grid.cells() as f32 / 4.0 };
        Layout { stages: self.stages, features, move_features: features * PRIOR_STAGES, dense_head: false, unit }
    }

    fn plan(&self) -> Plan {
        let grid = self.game.geometry.grid;
        let names = |tuple: &Vec<usize>| tuple.iter().map(|&cell| grid.cell_name(cell)).collect();
        Plan {
            game: crate::game::Game::spec(&self.game),
            stages: Some(self.stages),
            tuples: self.lookups.tuples.iter().map(names).collect(),
        }
    }

    fn fork(&self) -> Box<dyn Patterns<Othello<B>>> {
        Box::new(self.clone())
    }

    fn blueprint(&self) -> Option<Box<dyn crate::game::Blueprint>> {
        Some(super::export::blueprint(&self.game, self.fork()))
    }

    fn features(&mut self, state: &State<B>, out: &mut Vec<Feature>) {
        simd::widest(
            #[inline(always)]
            || self.append(state, 0, out),
        );
    }

    fn move_features(&mut self, state: &State<B>, moves: &[Action], out: &mut Vec<Feature>, ends: &mut Vec<u32>) {
        let discs = (state.own | state.opponent).count() as usize;
        let offset = stage(self.game.geometry.grid, discs, PRIOR_STAGES) * self.lookups.features;
        simd::widest(
            #[inline(always)]
            || {
                for &action in moves {
                    self.append(&self.game.after(state, action), offset, out);
                    ends.push(out.len() as u32);
                }
            },
        );
    }

    fn stage(&self, state: &State<B>) -> usize {
        self.stage_by_discs[(state.own | state.opponent).count() as usize].into()
    }

    fn canonical(&self, index: usize) -> usize {
        self.lookups.canonical(index)
    }

    fn canonical_move(&self, index: usize) -> usize {
        let within = index % self.lookups.features;
        index - within + self.lookups.canonical(within)
    }

    fn sum(&mut self, state: &State<B>, weights: &[i16]) -> Option<i32> {
        Some(simd::widest(
            #[inline(always)]
            || {
                if let Some(sums) = &self.byte_sums {
                    return sums.sum(state.own.words()[0], state.opponent.words()[0], weights);
                }
                let sign = self.follow(state);
                let lanes = self.lookups.centres.iter().zip(self.lanes.as_flattened());
                lanes.fold(0i32, |sum, (&centre, &lane)| sum.wrapping_add(weights[index(centre, sign, lane)].into()))
            },
        ))
    }
}
