//! What a stone would make on one line, and on the four lines through a cell together.

use std::sync::{LazyLock, OnceLock};

/// What a stone on an empty cell would make on one line. The names are for `connect=5`: in
/// general a four lacks one stone, a three two, and a two three.
///
/// A shape is open if it can grow into a line with two ways to win: in one way if it is broken or
/// cramped, and otherwise in several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    /// No winning line fits.
    Dead,
    ClosedOne,
    OpenOne,
    ClosedTwo,
    BrokenTwo,
    OpenTwo,
    WideTwo,
    ClosedThree,
    BrokenThree,
    OpenThree,
    ClosedFour,
    OpenFour,
    Five,
}

use Shape::*;

pub(super) const SHAPES: [Shape; 13] = [
    Dead,
    ClosedOne,
    OpenOne,
    ClosedTwo,
    BrokenTwo,
    OpenTwo,
    WideTwo,
    ClosedThree,
    BrokenThree,
    OpenThree,
    ClosedFour,
    OpenFour,
    Five,
];

/// The shape made by a stone at `bit` of a line where the player has `own`, and where `free` is
/// those and the empty cells.
pub(super) fn classify(own: u64, free: u64, bit: u32, connect: u32) -> Shape {
    let own = own | 1 << bit;
    let (mut fewest, mut gaps, mut openings, mut previous) = (u32::MAX, 0u64, 0, None);
    for start in (bit + 1).saturating_sub(connect)..=bit {
        let window = ((1u64 << connect) - 1) << start;
        let lacking = (start + connect < 64 && window & !(free | own) == 0).then(|| (window & !own).count_ones());
        if let Some(lacking) = lacking.filter(|&lacking| lacking <= fewest) {
            if lacking < fewest {
                (fewest, gaps, openings) = (lacking, 0, 0);
            }
            gaps |= window & !own;
            // Two neighbouring windows share all their stones, and both their outer ends are empty.
            openings += u32::from(previous == Some(lacking) && own >> (start - 1) & 1 == 0);
        }
        previous = lacking;
    }
    match (fewest, openings) {
        (u32::MAX, _) => Dead,
        (0, _) => Five,
        (1, _) if gaps.count_ones() > 1 => OpenFour,
        (1, _) => ClosedFour,
        (2, 0) => ClosedThree,
        (2, 1) => BrokenThree,
        (2, _) => OpenThree,
        (3, 0) => ClosedTwo,
        (3, 1) => BrokenTwo,
        (3, 2) => OpenTwo,
        (3, _) => WideTwo,
        (_, 0) => ClosedOne,
        _ => OpenOne,
    }
}

/// Both players' shapes at a bit of a line: black's index in [`SHAPES`] in the low nibble, and
/// white's in the high one; 0 unless the cell is empty. `marks` has each player's stones, and a
/// bit for both wherever the line is off the board.
pub(super) fn classify_both([black, white]: [u64; 2], bit: u32, connect: u32) -> u8 {
    if (black | white) >> bit & 1 == 1 {
        return 0;
    }
    classify(black & !white, !white, bit, connect) as u8 | (classify(white & !black, !black, bit, connect) as u8) << 4
}

/// The cells on each side of the middle one that a [`ShapeTable`] sees.
pub(super) const TABLE_REACH: u32 = 4;

/// [`classify_both`] at the middle of nine cells, indexed by black's marks and then white's.
pub(super) type ShapeTable = [u8; 1 << 18];

/// The table for this length of winning line, if nine cells are all that matter.
pub(super) fn shape_table(connect: u32) -> Option<&'static ShapeTable> {
    static TABLES: [OnceLock<Vec<u8>>; TABLE_REACH as usize + 1] = [const { OnceLock::new() }; 5];
    let entry = |key: u64| classify_both([key & 0x1ff, key >> 9], TABLE_REACH, connect);
    TABLES.get(connect as usize - 1)?.get_or_init(|| (0..1 << 18).map(entry).collect()).first_chunk()
}

/// The shapes on a cell's four lines, in any order, so that it is the same under every symmetry.
pub(super) struct Combinations {
    /// Each combination's shapes, strongest first. Number 0 stands for all with nothing above a
    /// one: most of a large board, which must not count.
    pub shapes: Vec<[Shape; 4]>,
    /// The number of the combination whose four shapes are the nibbles of the index.
    pub numbers: Box<[u16; 1 << 16]>,
}

pub(super) static COMBINATIONS: LazyLock<Combinations> = LazyLock::new(|| {
    let mut all = Combinations { shapes: vec![[Dead; 4]], numbers: Box::new([0; 1 << 16]) };
    for nibbles in 0..1usize << 16 {
        let mut sorted = [12, 8, 4, 0].map(|shift| nibbles >> shift & 15);
        sorted.sort_unstable();
        // Rising order makes the lowest index, so a combination is numbered before its reorderings.
        let lowest = sorted.iter().fold(0, |packed, shape| packed << 4 | shape);
        if lowest < nibbles {
            all.numbers[nibbles] = all.numbers[lowest];
        } else if SHAPES.get(sorted[3]).is_some_and(|&strongest| strongest > OpenOne) {
            all.numbers[nibbles] = all.shapes.len() as u16;
            all.shapes.push([3, 2, 1, 0].map(|at| SHAPES[sorted[at]]));
        }
    }
    all
});

#[cfg(test)]
mod tests {
    use super::*;

    /// `*` is the cell, `x` an own stone and `o` the opponent's.
    fn shape(line: &str) -> Shape {
        let bits = |symbols: &str| line.chars().rev().fold(0, |bits, c| bits << 1 | u64::from(symbols.contains(c)));
        let (own, free, bit) = (bits("x"), bits("x-*"), bits("*").trailing_zeros());
        let window = |marks: u64| marks.rotate_right(bit.wrapping_sub(TABLE_REACH)) as usize & 0x1ff;
        let (black, white) = (window(own | !(free | bits("o"))), window(!free));
        assert_eq!(shape_table(5).unwrap()[black | white << 9] & 15, classify(own, free, bit, 5) as u8);
        classify(own, free, bit, 5)
    }

    #[test]
    fn shapes_have_their_textbook_names() {
        let cases = [
            ("xx*xx", Five),
            ("-xx*x-", OpenFour),
            ("x-x*x-x", OpenFour),
            ("oxx*x-", ClosedFour),
            ("-xx-*x-", ClosedFour),
            ("--x*x--", OpenThree),
            ("--x-*x--", BrokenThree),
            ("o-x*x-o", ClosedThree),
            ("ox*x---", ClosedThree),
            ("----*x----", WideTwo),
            ("----*-x----", OpenTwo),
            ("----*--x----", BrokenTwo),
            ("ox*----", ClosedTwo),
            ("oxx*xo", Dead),
        ];
        for (line, expected) in cases {
            assert_eq!(shape(line), expected, "{line}");
        }
    }
}
