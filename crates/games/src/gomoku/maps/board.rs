//! From a position to its features, by the kernels that suit the board.

use super::codes::CODES;
use super::interpreter::Interpreter;
use super::plane::{Medium, Small};
use super::vectors::Maps;
use crate::game::{Action, Feature, Grid};
use crate::simd::{Simd, SimdBase, u64x4, with_simd};
use crate::word::Word;

/// The most bits in a code.
pub(super) const CODE_BITS: usize = 16;

/// The first index of each code's weights, and at the end the number of all.
pub(super) const CODE_STARTS: [usize; CODES.len() + 1] = {
    let (mut starts, mut at) = ([0; CODES.len() + 1], 0);
    while at < CODES.len() {
        starts[at + 1] = starts[at] + (1 << CODES[at]);
        at += 1;
    }
    starts
};

pub(super) struct Board {
    grid: Grid,
    /// The bits that a row takes, and the words that a plane does.
    row_bits: usize,
    words: usize,
    inputs: Vec<u64>,
    kernels: Box<dyn Kernels>,
    /// For each code, 16 planes' worth of cells' codes.
    codes: Vec<u64>,
    /// Where each cell's first code is, among the 16-bit parts of `codes`.
    places: Vec<u32>,
}

impl Board {
    pub fn new(grid: Grid, exact: bool) -> Self {
        with_simd!(|simd| Self::with(simd, grid, exact))
    }

    pub fn with<S: Simd>(simd: S, grid: Grid, exact: bool) -> Self {
        let (row_bits, words, kernels): (_, _, Box<dyn Kernels>) = match grid.rows.max(grid.cols) {
            ..=16 => (16, 4, Box::new(Maps::<S, Small<S>>::new(simd, exact))),
            17..=24 => (32, 12, Box::new(Maps::<S, Medium<S>>::new(simd, exact))),
            _ => return Self::interpreted(grid, exact),
        };
        Self::of(kernels, grid, row_bits, words)
    }

    pub fn interpreted(grid: Grid, exact: bool) -> Self {
        let words = grid.rows.next_multiple_of(4);
        Self::of(Box::new(Interpreter::new(words, exact)), grid, 64, words)
    }

    fn of(kernels: Box<dyn Kernels>, grid: Grid, row_bits: usize, words: usize) -> Self {
        let bits = (0..grid.cells()).map(|cell| cell / grid.cols * row_bits + cell % grid.cols);
        let places = bits.map(|bit| (bit % CODE_BITS * 4 * words + bit / CODE_BITS) as u32).collect();
        let (inputs, codes) = (vec![0; 3 * words], vec![0; CODES.len() * CODE_BITS * words]);
        let mut board = Self { grid, row_bits, words, inputs, kernels, codes, places };
        board.set(2, &vec![(1u64 << grid.cols) - 1; grid.rows]);
        board
    }

    /// Sets the mover's stones (`plane` 0) or the opponent's, from words that start with the rows.
    #[inline(always)]
    pub fn set<W: Word>(&mut self, plane: usize, rows: &[W]) {
        let words = &mut self.inputs[plane * self.words..][..self.words];
        if W::BITS == 16 {
            return bytemuck::cast_slice_mut(words)[..16].copy_from_slice(&rows[..16]);
        }
        words.fill(0);
        for (row, cells) in rows[..self.grid.rows].iter().enumerate() {
            words[row * self.row_bits / 64] |= cells.wide() << (row * self.row_bits % 64);
        }
    }

    /// Appends the value's features.
    pub fn features(&mut self, out: &mut Vec<Feature>) {
        self.kernels.count(&self.inputs, out);
    }

    /// Finds what [`move_features`](Self::move_features) returns.
    pub fn find_codes(&mut self) {
        self.kernels.encode(&self.inputs, &mut self.codes);
        with_simd!(|simd| {
            for block in self.codes.chunks_exact_mut(CODE_BITS * self.words) {
                for first in (0..self.words).step_by(4) {
                    transpose(simd, &mut block[first..], self.words);
                }
            }
        });
    }

    /// The indices of a move's weights.
    #[inline(always)]
    pub fn move_features(&self, action: Action) -> [usize; CODES.len()] {
        let (codes, stride) = (bytemuck::cast_slice::<_, u16>(&self.codes), CODE_BITS * 4 * self.words);
        let codes = &codes[self.places[usize::from(action)] as usize..];
        std::array::from_fn(|at| CODE_STARTS[at] + usize::from(codes[at * stride]) % (1 << CODES[at]))
    }
}

/// The work on planes. `inputs` are those of the mover's stones, the opponent's, and all cells.
pub(super) trait Kernels: Send + Sync {
    /// Appends the value's features.
    fn count(&mut self, inputs: &[u64], out: &mut Vec<Feature>);

    /// Writes the planes of each code to a block of [`CODE_BITS`] planes.
    fn encode(&mut self, inputs: &[u64], out: &mut [u64]);
}

/// Transposes each 16×16 square of bits in 16 vectors that lie `stride` words apart. A cell's bits then lie together.
#[inline(always)]
fn transpose<S: Simd>(simd: S, words: &mut [u64], stride: usize) {
    let mut rows = [u64x4::splat(simd, 0); CODE_BITS];
    for (at, row) in rows.iter_mut().enumerate() {
        *row = u64x4::from_slice(simd, &words[at * stride..][..4]);
    }
    swap_corners::<S, 8>(&mut rows);
    swap_corners::<S, 4>(&mut rows);
    swap_corners::<S, 2>(&mut rows);
    swap_corners::<S, 1>(&mut rows);
    for (at, row) in rows.iter().enumerate() {
        row.store_slice(&mut words[at * stride..][..4]);
    }
}

/// In each square of twice this side, swaps the two quarters off the diagonal.
#[inline(always)]
fn swap_corners<S: Simd, const SIDE: usize>(rows: &mut [u64x4<S>; CODE_BITS]) {
    let low_halves = u64::MAX / ((1 << SIDE) + 1);
    for pair in 0..CODE_BITS / 2 {
        let upper = pair / SIDE * 2 * SIDE + pair % SIDE;
        let differences = ((rows[upper] >> SIDE as u32) ^ rows[upper + SIDE]) & low_halves;
        rows[upper] ^= differences << SIDE as u32;
        rows[upper + SIDE] ^= differences;
    }
}
