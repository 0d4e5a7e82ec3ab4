//! Othello's hand-written evaluations and prior.

use super::bitboard::Bitboard;
use super::geometry::{Geometry, cells_where};
use super::{Othello, State};
use crate::game::{Action, Evaluator, Grid, Unit, Value};
use crate::simd;

pub(super) const NAMES: &[&str] = &["handcrafted", "discs", "swh"];

pub(super) fn evaluator<B: Bitboard>(game: &Othello<B>, name: &str) -> Option<Box<dyn Evaluator<Othello<B>>>> {
    let grid = game.geometry.grid;
    match name {
        "handcrafted" => Some(Box::new(Handcrafted::new(game))),
        "discs" => Some(Box::new(Discs(grid))),
        "swh" => Some(Box::new(Squares(square_values(grid)))),
        _ => None,
    }
}

/// The mover's lead in discs.
struct Discs(Grid);

impl<B: Bitboard> Evaluator<Othello<B>> for Discs {
    fn value(&mut self, state: &State<B>) -> Value {
        Value((state.own.count() - state.opponent.count()) as f32)
    }

    fn unit(&self) -> Unit {
        Unit::Margin { scale: self.0.cells() as f32 / 2.0 }
    }
}

/// The standard weighted-piece heuristic of Lucas and Runarsson,
/// in hundredths, by distance from the two nearest edges.
const SQUARE_VALUES: [[i32; 4]; 4] = [[100, -25, 10, 5], [-25, -25, 1, 1], [10, 1, 5, 2], [5, 1, 2, 1]];

fn edge_distances(grid: Grid, row: usize, col: usize) -> (usize, usize) {
    (row.min(grid.rows - 1 - row), col.min(grid.cols - 1 - col))
}

fn square_values(grid: Grid) -> Vec<i32> {
    let distances = (0..grid.cells()).map(|cell| edge_distances(grid, cell / grid.cols, cell % grid.cols));
    distances.map(|(down, across)| SQUARE_VALUES[down.min(3)][across.min(3)]).collect()
}

struct Squares(Vec<i32>);

impl<B: Bitboard> Evaluator<Othello<B>> for Squares {
    fn value(&mut self, state: &State<B>) -> Value {
        let mut sum = 0;
        state.own.each(|cell| sum += self.0[cell]);
        state.opponent.each(|cell| sum -= self.0[cell]);
        Value(sum as f32 / 100.0)
    }

    fn unit(&self) -> Unit {
        Unit::Margin { scale: 2.0 }
    }
}

/// What each term of [`Handcrafted::terms`] is worth, in discs, on an empty board and on a full
/// one. In between, the weights are interpolated. They were tuned in games against this evaluation.
const WEIGHTS: [(f32, f32); 10] = [
    (18.0, 24.0),  // mobility
    (31.0, 0.5),   // potential mobility
    (20.0, 5.0),   // corners
    (9.5, 6.0),    // corners open to a move
    (-21.0, -2.2), // X-squares beside an empty corner
    (-1.8, -0.4),  // C-squares beside an empty corner
    (2.0, 1.4),    // stable discs
    (1.1, 0.45),   // other edge discs
    (-0.5, 0.0),   // discs
    (-1.2, 1.8),   // parity
];

struct Handcrafted<B> {
    geometry: Geometry<B>,
    edges: B,
    x_squares: B,
}

impl<B: Bitboard> Handcrafted<B> {
    fn new(game: &Othello<B>) -> Self {
        let grid = game.geometry.grid;
        Self {
            edges: game.geometry.all & !game.geometry.inner[2],
            x_squares: cells_where(grid, |row, col| edge_distances(grid, row, col) == (1, 1)),
            geometry: game.geometry.clone(),
        }
    }

    /// Each term is the mover's amount less the opponent's.
    #[inline(always)]
    fn terms(&self, state: &State<B>, empty: B) -> [f32; 10] {
        let (geometry, own, opponent) = (&self.geometry, state.own, state.opponent);
        let difference = |own: B, opponent: B| (own.count() - opponent.count()) as f32;
        let lead = |cells: B| difference(own & cells, opponent & cells);
        // One more move matters most to a player who has few.
        let ratio = |own: B, opponent: B| difference(own, opponent) / (own.count() + opponent.count() + 2) as f32;
        let replies = B::legal(geometry, opponent, own);
        let risky = geometry.around(geometry.corners & empty);
        let stable = self.stable(state, empty);
        [
            ratio(state.legal, replies),
            ratio(geometry.around(opponent) & empty, geometry.around(own) & empty),
            lead(geometry.corners),
            // The opponent's chance at a corner counts less: the mover may still prevent it.
            (state.legal & geometry.corners).count() as f32 - 0.5 * (replies & geometry.corners).count() as f32,
            lead(risky & self.x_squares),
            lead(risky & self.edges),
            lead(stable),
            lead(self.edges & !risky & !stable),
            lead(geometry.all),
            if empty.count() % 2 == 1 { 1.0 } else { -1.0 },
        ]
    }

    /// Discs that can never flip: on each of their four lines they stand at an end, or beside a
    /// stable disc of their colour, or the line is full.
    #[inline(always)]
    fn stable(&self, state: &State<B>, empty: B) -> B {
        let Geometry { steps, inner, all, corners, grid, .. } = self.geometry;
        if corners & !empty == B::NONE {
            return B::NONE;
        }
        let mut safe = [B::NONE; 4];
        for line in 0..4 {
            let mut open = empty;
            for _ in 2..grid.rows.max(grid.cols) {
                open = open | (open << steps[line] | open >> steps[line]) & inner[line];
            }
            safe[line] = all & !(open & inner[line]);
        }
        let mut both = B::NONE;
        for discs in [state.own, state.opponent] {
            let mut stable = B::NONE;
            loop {
                let grown = (0..4)
                    .fold(discs, |held, line| held & (safe[line] | stable << steps[line] | stable >> steps[line]));
                if grown == stable {
                    break;
                }
                stable = grown;
            }
            both = both | stable;
        }
        both
    }
}

impl<B: Bitboard> Evaluator<Othello<B>> for Handcrafted<B> {
    fn value(&mut self, state: &State<B>) -> Value {
        simd::widest(
            #[inline(always)]
            || {
                let empty = self.geometry.all & !(state.own | state.opponent);
                let early = empty.count() as f32 / self.geometry.grid.cells() as f32;
                let terms = self.terms(state, empty).into_iter().zip(WEIGHTS);
                Value(terms.map(|(term, (opening, end))| term * (end + early * (opening - end))).sum())
            },
        )
    }

    fn unit(&self) -> Unit {
        Unit::Margin { scale: self.geometry.grid.cells() as f32 / 3.0 }
    }
}

/// Prefers valuable squares, and moves that leave the opponent few replies and no corner.
pub(super) struct Prior<B> {
    game: Othello<B>,
    squares: Vec<i32>,
}

impl<B: Bitboard> Prior<B> {
    const PER_SQUARE_POINT: f32 = 0.03;
    const PER_REPLY: f32 = -0.4;
    const PER_CORNER_REPLY: f32 = -1.5;

    pub(super) fn new(game: &Othello<B>) -> Self {
        Self { game: game.clone(), squares: square_values(game.geometry.grid) }
    }

    pub(super) fn logits(&self, state: &State<B>, moves: &[Action], logits: &mut Vec<f32>) {
        let geometry = &self.game.geometry;
        // A square beside a corner is no risk once the corner is taken.
        let settled = geometry.around(geometry.corners & !self.game.empty(state));
        logits.clear();
        logits.extend(moves.iter().map(|&action| {
            let cell = usize::from(action);
            let square = self.squares.get(cell).filter(|_| !settled.has(cell)).copied().unwrap_or(0);
            let replies = self.game.after(state, action).legal;
            Self::PER_SQUARE_POINT * square as f32
                + Self::PER_REPLY * replies.count() as f32
                + Self::PER_CORNER_REPLY * (replies & geometry.corners).count() as f32
        }));
    }
}
