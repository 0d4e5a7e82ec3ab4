//! A game whose moves go from one cell to another, and whose observation's planes overlap.

use plyground::game::{Action, Game, Grid, Random, Score, Seat, Symmetry};
use plyground::{Error, Result};

/// Two rows of pawns each. A pawn steps forward onto an empty cell, or diagonally forward onto any
/// cell that is not its own side's. The first to reach the far row or to take every pawn wins.
#[derive(Clone)]
pub struct Breakthrough(pub Grid);

/// Each seat's pawns, a bit for each cell. The first seat starts at the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pawns([u64; 2], Seat);

impl Breakthrough {
    fn row(&self, row: usize) -> u64 {
        ((1 << self.0.cols) - 1) << (row * self.0.cols)
    }
}

impl Game for Breakthrough {
    type State = Pawns;

    fn spec(&self) -> String {
        format!("breakthrough:rows={},cols={}", self.0.rows, self.0.cols)
    }

    fn actions(&self) -> usize {
        self.0.cells().pow(2)
    }

    fn start(&self, _: &mut Random) -> Pawns {
        Pawns([0, self.0.rows - 2].map(|row| self.row(row) | self.row(row + 1)), Seat::First)
    }

    fn to_move(&self, &Pawns([top, bottom], mover): &Pawns) -> Option<Seat> {
        (top & self.row(self.0.rows - 1) == 0 && bottom & self.row(0) == 0 && top != 0 && bottom != 0).then_some(mover)
    }

    fn moves(&self, state: &Pawns, moves: &mut Vec<Action>) {
        moves.clear();
        let Some(mover) = self.to_move(state) else { return };
        let (own, other, cols) = (state.0[mover.index()], state.0[mover.other().index()], self.0.cols);
        for from in (0..self.0.cells()).filter(|from| own >> from & 1 == 1) {
            let (ahead, col) = (if mover == Seat::First { from + cols } else { from - cols }, from % cols);
            let targets = ahead - usize::from(col > 0)..=ahead + usize::from(col + 1 < cols);
            let free = |&to: &usize| (if to == ahead { own | other } else { own }) >> to & 1 == 0;
            moves.extend(targets.filter(free).map(|to| (from * self.0.cells() + to) as Action));
        }
    }

    fn play(&self, Pawns(pawns, mover): &mut Pawns, action: Action) {
        let (from, to) = (usize::from(action) / self.0.cells(), usize::from(action) % self.0.cells());
        pawns[mover.index()] ^= 1 << from | 1 << to;
        *mover = mover.other();
        pawns[mover.index()] &= !(1 << to);
    }

    fn score(&self, state: &Pawns) -> Score {
        Score::favouring(state.1.other(), self.to_move(state).is_none().into())
    }

    /// Whether the second seat is to move, on every cell; then the mover's pawns and the opponent's.
    fn observation_shape(&self) -> [usize; 3] {
        [3, self.0.rows, self.0.cols]
    }

    fn observe(&self, &Pawns(pawns, mover): &Pawns, out: &mut [f32]) {
        let planes =
            [if mover == Seat::Second { u64::MAX } else { 0 }, pawns[mover.index()], pawns[mover.other().index()]];
        for (plane, marks) in planes.into_iter().zip(out.chunks_exact_mut(self.0.cells())) {
            marks.iter_mut().enumerate().for_each(|(cell, mark)| *mark = f32::from(plane >> cell & 1 == 1));
        }
    }

    fn move_name(&self, action: Action) -> String {
        let [from, to] = [usize::from(action) / self.0.cells(), usize::from(action) % self.0.cells()];
        // Boards that are not square number their cells, as checkers does.
        if self.0.rows == self.0.cols {
            self.0.cell_name(from) + &self.0.cell_name(to)
        } else {
            format!("{}-{}", from + 1, to + 1)
        }
    }

    fn position(&self, &Pawns([top, bottom], mover): &Pawns) -> String {
        format!("{top} {bottom} {}", mover.index())
    }

    fn parse_position(&self, text: &str) -> Result<Pawns> {
        match text.split(' ').map(str::parse).collect::<std::result::Result<Vec<u64>, _>>().as_deref() {
            Ok(&[top, bottom, mover @ ..=1]) => Ok(Pawns([top, bottom], Seat::BOTH[mover as usize])),
            _ => Err(Error::input("a position is two sets of cells and a seat, as numbers")),
        }
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let (cells, count) = (self.0.cell_maps().swap_remove(1), self.0.cells());
        let actions = (0..self.actions())
            .map(|action| (cells[action / count] * count + cells[action % count]) as Action)
            .collect();
        vec![
            Symmetry::identity(self.observation_shape(), self.actions()),
            Symmetry { planes: vec![0, 1, 2], cells, actions },
        ]
    }

    fn largest_margin(&self) -> i32 {
        1
    }
}
