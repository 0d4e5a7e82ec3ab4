//! Othello's features in exports. A move's are those of the position after it, so the graph flips discs.

use super::patterns::DIGITS;
use crate::game::Grid;
use crate::portable::graph::{Array, Wire};
use crate::portable::{PortableFeatures, PortableMoves, Sums, TupleReading, WeightTables, c_array, c_constants};

const DIRECTIONS: [(isize, isize); 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

pub(super) struct PortableOthello {
    pub grid: Grid,
    pub reading: TupleReading,
    /// For each number of discs before a move, what is added to the features of the position after it.
    pub move_shifts: Vec<usize>,
    /// With a head, the first feature of each count: the mover's legal cells, its discs, and the opponent's.
    pub count_starts: Option<[usize; 3]>,
}

/// For the mover's and the opponent's discs `[batch, cells]`, the discs that each action flips,
/// `[batch, actions, cells]`.
fn flips<'g>(grid: Grid, own: Wire<'g>, opponent: Wire<'g>) -> Wire<'g> {
    let (graph, cells, reach) = (own.graph, grid.cells(), grid.rows.max(grid.cols) - 1);
    let rays = Array::from_fn([cells, DIRECTIONS.len(), reach], |[from, direction, step]| {
        let ((down, across), distance) = (DIRECTIONS[direction], step as isize + 1);
        let row = (from / grid.cols).checked_add_signed(down * distance).filter(|&row| row < grid.rows);
        let col = (from % grid.cols).checked_add_signed(across * distance).filter(|&col| col < grid.cols);
        row.zip(col).map_or(cells, |(row, col)| row * grid.cols + col)
    });
    // Each is [batch, cells, directions, reach].
    let [own, opponent] = [own, opponent].map(|discs| discs.with_zero(2).gather(1, graph.array(&rays)));
    let breaks = opponent.negated().running_sum(3);
    // A run of the opponent's discs is closed if the first cell that breaks it is the mover's.
    let closed = (own * breaks.equals(graph.integer(1))).sum(&[3]).unsqueeze(&[3]);
    let flipped = breaks.equals(graph.integer(0)) * closed;

    let nowhere = rays.values.len();
    let mut places = vec![vec![nowhere; cells]; cells + 1];
    for (place, &cell) in rays.values.iter().enumerate().filter(|&(_, &cell)| cell as usize != cells) {
        places[place / (DIRECTIONS.len() * reach)][cell as usize] = place;
    }
    flipped.reshape(&[0, nowhere as i64]).with_zero(2).gather(1, graph.array(&Array::padded(&places, 0)))
}

impl PortableFeatures for PortableOthello {
    fn definitions(&self) -> Vec<(&'static str, Array)> {
        let mut definitions = self.reading.definitions();
        definitions.push(("tuples.after_shifts", Array::list(self.move_shifts.iter().copied())));
        definitions.extend(self.count_starts.map(|starts| ("tuples.count_starts", Array::list(starts))));
        definitions
    }

    fn sums<'g>(&self, observation: Wire<'g>, tables: WeightTables<'g>) -> Sums<'g> {
        let (grid, lookups) = (self.grid, &self.reading.lookups);
        let (graph, cells, read @ (discs, _)) = (observation.graph, grid.cells(), self.reading.read(observation));
        let [own, opponent] = [0, 1].map(|plane| observation.pick(1, plane).reshape(&[0, cells as i64]));
        // After a move the sides have changed: the mover's discs have the digit 0, and the opponent's 2.
        let taken =
            flips(grid, own, opponent) + graph.table([cells + 1, cells], |[action, cell]| (action == cell).into());
        let digits = (own.negated() + opponent).unsqueeze(&[1]) * taken.negated();
        let powers = graph.table([cells, lookups.len()], |[cell, lookup]| {
            lookups[lookup].cells.iter().position(|&at| at == cell).map_or(0, |place| DIGITS.len().pow(place as u32))
        });
        let shift = graph.table([cells + 1], |[discs]| self.move_shifts[discs]).at(discs).unsqueeze(&[1, 2]);
        let features = digits.matmul(powers) + (graph.array(&self.reading.starts()) + shift);
        let mut sums = self.reading.sums(read, tables, tables.prior_weights(features).sum(&[2]));
        if let Some(starts) = self.count_starts {
            for (plane, start) in [Mobility(grid).planes(observation)[0], own, opponent].into_iter().zip(starts) {
                sums.value = sums.value + tables.value_rows(plane.sum(&[1]) + start).unsqueeze(&[1]);
            }
        }
        sums
    }

    fn c_reader(&self) -> Option<String> {
        let counts = self.count_starts.map(|starts| {
            c_constants(&[("COUNTS", starts.len())])
                + &c_array("int32_t", "prefix_count_starts", starts)
                + concat!(include_str!("mobility.h"), include_str!("counts.h"))
        });
        Some(counts.unwrap_or_default() + &self.reading.c_reader())
    }

    fn c_follower(&self, _: &[i16]) -> String {
        let shifts = c_array("int32_t", "prefix_after_shifts", &self.move_shifts);
        self.reading.c_follower() + &shifts + concat!(include_str!("play.h"), include_str!("prior.h"))
    }
}

/// The cells where each side could move.
pub(super) struct Mobility(pub Grid);

impl PortableMoves for Mobility {
    fn planes<'g>(&self, observation: Wire<'g>) -> Vec<Wire<'g>> {
        let (graph, cells) = (observation.graph, self.0.cells());
        let [own, opponent, empty] = [0, 1, 2].map(|plane| observation.pick(1, plane).reshape(&[0, cells as i64]));
        let legal = |(mover, other)| {
            flips(self.0, mover, other).largest(&[2]).gather(1, graph.table([cells], |[cell]| cell)) * empty
        };
        [(own, opponent), (opponent, own)].map(legal).into()
    }

    fn c_source(&self) -> &'static str {
        concat!(include_str!("mobility.h"), include_str!("play.h"))
    }
}
