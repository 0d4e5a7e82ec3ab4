//! Each game written again in the plainest way, on arrays, sharing no code with the crate.

pub mod gomoku;
pub mod nim;
pub mod othello;
pub mod samegame;

pub trait Naive {
    /// Action ids in rising order.
    fn legal(&self) -> Vec<usize>;
    fn play(&mut self, action: usize);
    /// Who would move next, even when the game is over.
    fn mover(&self) -> usize;
    /// Player 0's final margin, or the points so far.
    fn score(&self) -> i32;
    fn position(&self) -> String;
    fn observation(&self) -> Vec<f32>;
    fn move_name(&self, action: usize) -> String;
}

/// A board of `X`, `O` and `-`, and whose turn it is.
pub struct Stones {
    pub cells: Vec<Vec<char>>,
    pub mover: usize,
}

pub const STONES: [char; 2] = ['X', 'O'];

impl Stones {
    pub fn new(rows: usize, cols: usize) -> Self {
        Self { cells: vec![vec!['-'; cols]; rows], mover: 0 }
    }

    pub fn cols(&self) -> usize {
        self.cells[0].len()
    }

    pub fn area(&self) -> usize {
        self.cells.len() * self.cols()
    }

    /// The cells from beside `cell` to the edge, with what stands on them.
    pub fn ray(&self, cell: usize, (down, right): (isize, isize)) -> impl Iterator<Item = (usize, char)> {
        let (row, col) = (cell / self.cols(), cell % self.cols());
        (1..).map_while(move |distance| {
            let (row, col) = (row.checked_add_signed(down * distance)?, col.checked_add_signed(right * distance)?);
            Some((row * self.cols() + col, *self.cells.get(row)?.get(col)?))
        })
    }

    pub fn at(&self, cell: usize) -> char {
        self.cells[cell / self.cols()][cell % self.cols()]
    }

    pub fn put(&mut self, cell: usize) {
        let cols = self.cols();
        self.cells[cell / cols][cell % cols] = STONES[self.mover];
    }

    pub fn position(&self) -> String {
        format!("{} {}", rows_text(&self.cells), STONES[self.mover])
    }

    pub fn observation(&self) -> Vec<f32> {
        planes(&self.cells, &[STONES[self.mover], STONES[1 - self.mover], '-'])
    }
}

pub fn rows_text(cells: &[Vec<char>]) -> String {
    cells.iter().map(String::from_iter).collect::<Vec<_>>().join("/")
}

pub fn planes(cells: &[Vec<char>], symbols: &[char]) -> Vec<f32> {
    symbols.iter().flat_map(|symbol| cells.iter().flatten().map(move |cell| f32::from(cell == symbol))).collect()
}

pub fn cell_name(cell: usize, cols: usize) -> String {
    let prefix = if cell % cols >= 26 { "a" } else { "" };
    format!("{prefix}{}{}", char::from(b'a' + (cell % cols % 26) as u8), cell / cols + 1)
}
