//! A game from outside the crate. `docs/extending.md` walks through it.
//!
//!     cargo run --release --example connect_four -- train connect4

use std::process::ExitCode;

use plyground::game::{Action, Game, Grid, Random, Score, Seat, Symmetry, check_conformance};
use plyground::games::About;
use plyground::jobs::Games;
use plyground::{Error, Result};

const ABOUT: About = About::new("connect4", "Drop a disc into a column. The first line of four wins.");
const GRID: Grid = Grid { rows: 6, cols: 7 };
const CELLS: usize = GRID.rows * GRID.cols;
/// A board has a byte for each row, the top one first. The spare bit keeps lines from wrapping round.
const BOARD: u64 = 0x7f7f_7f7f_7f7f;
const BOTTOM_ROW: u64 = 0x7f << 40;

#[derive(Clone)]
struct ConnectFour;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    /// The discs of the player whose turn it is, and of the one who has just moved.
    own: u64,
    other: u64,
}

fn bit(cell: usize) -> u64 {
    1 << (cell + cell / GRID.cols)
}

fn has_four(discs: u64) -> bool {
    [1, 7, 8, 9].into_iter().any(|step| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step) != 0
    })
}

impl State {
    fn filled(self) -> u64 {
        self.own | self.other
    }

    fn turn(self) -> Seat {
        Seat::BOTH[self.filled().count_ones() as usize % 2]
    }

    /// The lowest empty cell of each column.
    fn playable(self) -> u64 {
        (self.filled() >> 8 | BOTTOM_ROW) & !self.filled()
    }
}

impl Game for ConnectFour {
    type State = State;

    fn spec(&self) -> String {
        ABOUT.name.into()
    }

    /// A move is the cell where the disc comes to rest.
    fn actions(&self) -> usize {
        CELLS
    }

    fn start(&self, _: &mut Random) -> State {
        State { own: 0, other: 0 }
    }

    fn to_move(&self, state: &State) -> Option<Seat> {
        (!has_four(state.other) && state.filled() != BOARD).then(|| state.turn())
    }

    fn moves(&self, state: &State, moves: &mut Vec<Action>) {
        moves.clear();
        let mut playable = self.to_move(state).map_or(0, |_| state.playable());
        while playable != 0 {
            let at = playable.trailing_zeros() as Action;
            moves.push(at - at / 8);
            playable &= playable - 1;
        }
    }

    fn play(&self, state: &mut State, action: Action) {
        *state = State { own: state.other, other: state.own | bit(action.into()) };
    }

    fn score(&self, state: &State) -> Score {
        Score::favouring(state.turn().other(), has_four(state.other).into())
    }

    fn observation_shape(&self) -> [usize; 3] {
        [2, GRID.rows, GRID.cols]
    }

    fn observe(&self, state: &State, out: &mut [f32]) {
        for (plane, discs) in out.chunks_exact_mut(CELLS).zip([state.own, state.other]) {
            for (row, byte) in plane.chunks_exact_mut(GRID.cols).zip(discs.to_le_bytes()) {
                row.iter_mut().enumerate().for_each(|(col, mark)| *mark = (byte >> col & 1).into());
            }
        }
    }

    fn move_name(&self, action: Action) -> String {
        GRID.cell_name(action.into())
    }

    /// Rows of `X`, `O` and `-` from the top, parted by `/`. The count of discs says whose turn it is.
    fn position(&self, state: &State) -> String {
        let [own, other] = if state.turn() == Seat::First { ['X', 'O'] } else { ['O', 'X'] };
        let symbol = |cell| match (state.own & bit(cell), state.other & bit(cell)) {
            (0, 0) => '-',
            (_, 0) => own,
            _ => other,
        };
        let row = |row: usize| (0..GRID.cols).map(|col| symbol(row * GRID.cols + col)).collect();
        (0..GRID.rows).map(row).collect::<Vec<String>>().join("/")
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let cells = text.trim().replace('/', "").to_uppercase();
        if cells.len() != CELLS || cells.contains(|symbol| !"XO-".contains(symbol)) {
            return Err(Error::input("a position is 6 rows of 7 cells, each X, O or -, with / between the rows"));
        }
        let [x, o] = ['X', 'O'].map(|symbol| cells.match_indices(symbol).map(|(cell, _)| bit(cell)).sum::<u64>());
        let state = match x.count_ones().checked_sub(o.count_ones()) {
            Some(0) => State { own: x, other: o },
            Some(1) => State { own: o, other: x },
            _ => return Err(Error::input("X must have as many discs as O, or one more")),
        };
        if (state.filled() << 8) & BOARD & !state.filled() != 0 || has_four(state.own) {
            return Err(Error::input("no disc may float, and no move may follow a win"));
        }
        Ok(state)
    }

    // The rest is optional: a board to draw, a mirror that halves what there is to learn, and that only winning counts.

    fn grid(&self) -> Option<Grid> {
        Some(GRID)
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        // The identity and the mirror of the columns. Gravity rules out the others.
        GRID.symmetries(2, CELLS)[..2].into()
    }

    fn largest_margin(&self) -> i32 {
        1
    }
}

fn main() -> ExitCode {
    check_conformance(&ConnectFour, 10, 1).expect("the game keeps the promises of `Game`");
    plyground::cli::main(Games::none().with_game(ABOUT, |spec| spec.allow(&[]).map(|()| ConnectFour)))
}
