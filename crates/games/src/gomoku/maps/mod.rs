//! The features called `threats`, for five in a row. They come from maps of the whole board, which vectors compute afresh for
//! each position. None names a cell, so one model plays every board size.

mod board;
mod codes;
mod counts;
mod export;
mod interpreter;
mod plane;
mod program;
mod side;
#[cfg(test)]
mod tests;
mod vectors;

use self::board::{Board, CODE_STARTS};
use self::codes::CODES;
use self::counts::{COUNTS, RANGES};
use self::export::PortableMaps;
use super::{Gomoku, Rule, State};
use crate::game::{Action, Feature, Grid, Layout, Patterns, Plan, Unit};
use crate::portable::PortableFeatures;
use crate::word::Word;

pub(super) struct ThreatMaps {
    grid: Grid,
    rule: Rule,
    plan: Plan,
    board: Board,
}

impl ThreatMaps {
    pub(super) fn new(grid: Grid, rule: Rule, plan: Plan) -> Self {
        Self { grid, rule, plan, board: Board::new(grid, rule == Rule::Exact) }
    }

    #[inline(always)]
    fn read<W: Word, const LINES: usize, const WORDS: usize>(&mut self, state: &State<W, LINES, WORDS>) -> &mut Board {
        self.board.set(0, &state.stones[state.mover.index()]);
        self.board.set(1, &state.stones[state.mover.other().index()]);
        &mut self.board
    }
}

impl<W: Word, const LINES: usize, const WORDS: usize> Patterns<Gomoku<W, LINES, WORDS>> for ThreatMaps {
    fn layout(&self) -> Layout {
        let (features, move_features) = (COUNTS * RANGES, CODE_STARTS[CODES.len()]);
        Layout { stages: 1, features, move_features, dense_head: true, unit: Unit::Logit }
    }

    fn plan(&self) -> Plan {
        self.plan.clone()
    }

    fn fork(&self) -> Box<dyn Patterns<Gomoku<W, LINES, WORDS>>> {
        Box::new(Self::new(self.grid, self.rule, self.plan.clone()))
    }

    fn portable(&self) -> Option<Box<dyn PortableFeatures>> {
        Some(Box::new(PortableMaps { grid: self.grid, exact: self.rule == Rule::Exact }))
    }

    fn features(&mut self, state: &State<W, LINES, WORDS>, out: &mut Vec<Feature>) {
        self.read(state).features(out);
    }

    fn move_features(
        &mut self,
        state: &State<W, LINES, WORDS>,
        moves: &[Action],
        out: &mut Vec<Feature>,
        ends: &mut Vec<u32>,
    ) {
        self.read(state).find_codes();
        for &action in moves {
            out.extend(self.board.move_features(action).map(Feature::new));
            ends.push(out.len() as u32);
        }
    }

    fn move_sums(
        &mut self,
        state: &State<W, LINES, WORDS>,
        moves: &[Action],
        weights: &[i16],
        sums: &mut Vec<f32>,
    ) -> bool {
        self.read(state).find_codes();
        let weights = &weights[..CODE_STARTS[CODES.len()]];
        let sum =
            |&action: &Action| self.board.move_features(action).iter().map(|&at| i32::from(weights[at])).sum::<i32>();
        sums.extend(moves.iter().map(|action| sum(action) as f32));
        true
    }
}
