//! Othello's features in exports. The tables are read off the features themselves, by asking for
//! those of a few boards, so the two cannot drift apart.

use super::bitboard::Bitboard;
use super::geometry::cells_where;
use super::{Othello, State};
use crate::game::graph::{Array, Wire};
use crate::game::{Action, Blueprint, Grid, Lookup, Patterns, Reading, Seat, Sums, Tables};

/// The digits of an empty cell, of the mover's disc and of the opponent's.
const DIGITS: [usize; 3] = [1, 2, 0];
const DIRECTIONS: [(isize, isize); 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

struct OthelloBlueprint {
    reading: Reading,
    /// For each number of discs before a move, what is added to the features of the position after it.
    move_shifts: Vec<usize>,
}

pub(super) fn blueprint<B: Bitboard>(
    game: &Othello<B>,
    mut patterns: Box<dyn Patterns<Othello<B>>>,
) -> Box<dyn Blueprint> {
    let grid = game.geometry.grid;
    let indices = |patterns: &mut dyn Patterns<_>, state: State<B>| {
        let mut features = Vec::new();
        patterns.features(&state, &mut features);
        features.into_iter().map(|feature| feature.index()).collect::<Vec<_>>()
    };
    let only_own = |own: B| game.state(own, B::NONE, Seat::First);

    // The opponent's digit is 0, and the mover's is one more than an empty cell's.
    let starts = indices(&mut *patterns, game.state(B::NONE, game.geometry.all, Seat::First));
    let empty = indices(&mut *patterns, only_own(B::NONE));
    let mut powers = vec![Vec::new(); starts.len()];
    for cell in 0..grid.cells() {
        for ((powers, index), empty) in
            powers.iter_mut().zip(indices(&mut *patterns, only_own(B::cell(cell)))).zip(&empty)
        {
            powers.extend((index != *empty).then(|| (index - empty, cell)));
        }
    }
    let lookup = |(start, mut powers): (usize, Vec<(usize, usize)>)| {
        powers.sort_unstable();
        Lookup { start, cells: powers.into_iter().map(|(_, cell)| cell).collect() }
    };

    let (mut stages, mut move_shifts) = (Vec::new(), Vec::new());
    for discs in 0..=grid.cells() {
        let (state, pass) =
            (only_own(cells_where(grid, |row, col| row * grid.cols + col < discs)), grid.cells() as Action);
        let mut of_pass = Vec::new();
        patterns.move_features(&state, &[pass], &mut of_pass, &mut Vec::new());
        move_shifts.push(of_pass[0].index() - indices(&mut *patterns, game.after(&state, pass))[0]);
        stages.push(patterns.stage(&state));
    }
    let (lookups, features) = (starts.into_iter().zip(powers).map(lookup).collect(), patterns.layout().features);
    let reading = Reading { grid, digits: DIGITS.into(), lookups, stages, features, scale: 1 };
    Box::new(OthelloBlueprint { reading, move_shifts })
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
    let breaks = opponent.not().running_sum(3);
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

impl Blueprint for OthelloBlueprint {
    fn definitions(&self) -> Vec<(&'static str, Array)> {
        let mut definitions = self.reading.definitions();
        definitions.push(("tuples.after_shifts", Array::list(self.move_shifts.iter().copied())));
        definitions
    }

    fn sums<'g>(&self, observation: Wire<'g>, tables: Tables<'g>) -> Sums<'g> {
        let Reading { grid, lookups, .. } = &self.reading;
        let (graph, cells, read @ (discs, _)) = (observation.graph, grid.cells(), self.reading.read(observation));
        let [own, opponent] = [0, 1].map(|plane| observation.pick(1, plane).reshape(&[0, cells as i64]));
        // After a move the sides have changed: the mover's discs have the digit 0, and the opponent's 2.
        let taken =
            flips(*grid, own, opponent) + graph.table([cells + 1, cells], |[action, cell]| (action == cell).into());
        let digits = (own.not() + opponent).unsqueeze(&[1]) * taken.not();
        let powers = graph.table([cells, lookups.len()], |[cell, lookup]| {
            lookups[lookup].cells.iter().position(|&at| at == cell).map_or(0, |place| DIGITS.len().pow(place as u32))
        });
        let shift = graph.table([cells + 1], |[discs]| self.move_shifts[discs]).at(discs).unsqueeze(&[1, 2]);
        let features = digits.matmul(powers) + (graph.array(&self.reading.starts()) + shift);
        self.reading.sums(read, tables, tables.prior_weights(features).sum(&[2]))
    }

    fn c_source(&self) -> Option<String> {
        Some(self.reading.c_source())
    }
}
