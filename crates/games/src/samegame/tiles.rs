//! The board as sets of cells, on which moves are made and features counted.

use std::marker::PhantomData;

use super::board::{Board, PLANES};
use super::cells::{Cells, Kernel};
use crate::word::Word;

#[derive(Clone, Copy)]
pub(super) struct Tiles<W, const N: usize, C> {
    pub planes: [C; PLANES],
    pub filled: C,
    /// The tiles that have the colour of the one above them, and of the one on their right.
    pub up: C,
    pub right: C,
    class: PhantomData<W>,
}

impl<W: Word, const N: usize, C: Cells<W, N>> Tiles<W, N, C> {
    #[inline(always)]
    pub fn of(none: C, board: &Board<W, N>) -> Self {
        let [a, b, c, d] = &board.planes;
        Self::new([none.with_columns(a), none.with_columns(b), none.with_columns(c), none.with_columns(d)])
    }

    #[inline(always)]
    fn new(planes: [C; PLANES]) -> Self {
        let [a, b, c, d] = planes;
        let filled = a | b | c | d;
        let up = filled & !((a ^ a.down(1)) | (b ^ b.down(1)) | (c ^ c.down(1)) | (d ^ d.down(1)));
        let right = filled & !((a ^ a.left()) | (b ^ b.left()) | (c ^ c.left()) | (d ^ d.left()));
        Self { planes, filled, up, right, class: PhantomData }
    }

    #[inline(always)]
    pub fn of_colour(&self, colour: usize) -> C {
        let ([a, b, c, d], tile) = (self.planes, colour as u64 + 1);
        !((a ^ self.all_if(tile))
            | (b ^ self.all_if(tile >> 1))
            | (c ^ self.all_if(tile >> 2))
            | (d ^ self.all_if(tile >> 3)))
    }

    #[inline(always)]
    fn all_if(&self, lowest_bit: u64) -> C {
        self.filled.with_each_column(W::narrow((lowest_bit & 1).wrapping_neg()))
    }

    /// The set of one cell.
    #[inline(always)]
    pub fn cell(&self, col: usize, height: u32) -> C {
        let mut columns = [W::ZERO; N];
        columns[col] = W::ONE << height;
        self.filled.with_columns(&columns)
    }

    /// The tiles that have a like neighbour.
    #[inline(always)]
    pub fn grouped(&self) -> C {
        self.up | self.up.up(1) | self.right | self.right.right()
    }

    #[inline(always)]
    fn grown(&self, cells: C) -> C {
        let tall = cells | (cells & self.up).up(1) | (cells.down(1) & self.up);
        tall | (tall & self.right).right() | (tall.left() & self.right)
    }

    /// The tiles that are joined to `seeds`.
    #[inline(always)]
    pub fn group(&self, seeds: C) -> C {
        let mut cells = self.grown(seeds);
        loop {
            // Most groups are whole by now, which makes the branch easy to predict.
            cells = self.grown(self.grown(cells));
            let more = self.grown(cells);
            if (more ^ cells).is_empty() {
                return cells;
            }
            cells = more;
        }
    }

    /// The board without `cells`: the tiles above them fall.
    #[inline(always)]
    pub fn fallen(&self, mut cells: C) -> Self {
        let [mut a, mut b, mut c, mut d] = self.planes;
        while !cells.is_empty() {
            let staying = cells.under_lowest();
            [a, b, c, d] = [fall(a, staying), fall(b, staying), fall(c, staying), fall(d, staying)];
            cells = fall(cells, staying);
        }
        Self::new([a, b, c, d])
    }

    /// As [`fallen`](Self::fallen), and then empty columns close.
    #[inline(always)]
    pub fn without(&self, cells: C) -> Self {
        let fallen = self.fallen(cells);
        let Self { planes: [a, b, c, d], filled, .. } = fallen;
        if !(filled.spread().left() & !filled.spread()).is_empty() {
            let (filled, mut columns) = (filled.columns(), [a.columns(), b.columns(), c.columns(), d.columns()]);
            close_columns(&filled, &mut columns);
            return Self::new([
                a.with_columns(&columns[0]),
                b.with_columns(&columns[1]),
                c.with_columns(&columns[2]),
                d.with_columns(&columns[3]),
            ]);
        }
        fallen
    }
}

/// Drops the cell over `staying` in each column, and moves those above it down.
#[inline(always)]
fn fall<W: Word, const N: usize, C: Cells<W, N>>(cells: C, staying: C) -> C {
    (cells & staying) | (cells.down(1) & !staying)
}

fn close_columns<W: Word, const N: usize>(filled: &[W; N], planes: &mut [[W; N]; PLANES]) {
    for plane in planes {
        let (mut closed, mut next) = ([W::ZERO; N], 0);
        for col in 0..N {
            closed[next % N] = plane[col];
            next += usize::from(filled[col] != W::ZERO);
        }
        *plane = closed;
    }
}

/// Removes the group with a tile at `col` and `height`. Returns its size, and whether any group is left.
pub(super) struct Removal<'a, W, const N: usize> {
    pub board: &'a mut Board<W, N>,
    pub col: usize,
    pub height: u32,
}

impl<W: Word, const N: usize> Kernel<W, N> for Removal<'_, W, N> {
    type Output = (u32, bool);

    #[inline(always)]
    fn run<C: Cells<W, N>>(self, none: C) -> (u32, bool) {
        let tiles = Tiles::of(none, self.board);
        let group = tiles.group(tiles.cell(self.col, self.height));
        let Tiles { planes: [a, b, c, d], up, right, .. } = tiles.without(group);
        self.board.planes = [a.columns(), b.columns(), c.columns(), d.columns()];
        (group.count(), !(up | right).is_empty())
    }
}

/// The number of tiles that have a like neighbour.
pub(super) struct Grouped<'a, W, const N: usize>(pub &'a Board<W, N>);

impl<W: Word, const N: usize> Kernel<W, N> for Grouped<'_, W, N> {
    type Output = u32;

    #[inline(always)]
    fn run<C: Cells<W, N>>(self, none: C) -> u32 {
        Tiles::of(none, self.0).grouped().count()
    }
}
