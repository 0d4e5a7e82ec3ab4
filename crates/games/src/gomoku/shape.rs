//! What a stone would make on one line, and on the four lines through a cell together.

use std::sync::{LazyLock, OnceLock};

use super::Rule;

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
fn classify(own: u64, free: u64, bit: u32, connect: u32, rule: Rule) -> Shape {
    let own = own | 1 << bit;
    // The windows, by their lowest bits, that would be part of a longer line.
    let overlines = if rule == Rule::Exact { own << 1 | own >> connect } else { 0 };
    let (mut fewest, mut gaps, mut openings, mut previous) = (u32::MAX, 0u64, 0, None);
    for start in (bit + 1).saturating_sub(connect)..=bit {
        let window = ((1u64 << connect) - 1) << start;
        let can_win = start + connect < 64 && window & !(free | own) == 0 && overlines >> start & 1 == 0;
        let lacking = can_win.then(|| (window & !own).count_ones());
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
pub(super) fn classify_both([black, white]: [u64; 2], bit: u32, connect: u32, rule: Rule) -> u8 {
    if (black | white) >> bit & 1 == 1 {
        return 0;
    }
    let shape = |own: u64, other: u64| classify(own & !other, !other, bit, connect, rule) as u8;
    shape(black, white) | shape(white, black) << 4
}

/// The cells on each side of the middle one that a [`ShapeTable`] sees.
pub(super) const TABLE_REACH: u32 = 4;

/// [`classify_both`] at the middle of nine cells, indexed by black's marks and then white's.
pub(super) type ShapeTable = [u8; 1 << 18];

/// The freestyle table for this length of winning line, if nine cells are all that matter.
pub(super) fn shape_table(connect: u32) -> Option<&'static ShapeTable> {
    static TABLES: [OnceLock<Vec<u8>>; TABLE_REACH as usize + 1] = [const { OnceLock::new() }; 5];
    let entry = |key: u64| classify_both([key & 0x1ff, key >> 9], TABLE_REACH, connect, Rule::Freestyle);
    TABLES.get(connect as usize - 1)?.get_or_init(|| (0..1 << 18).map(entry).collect()).first_chunk()
}

/// How many cells on each side of a stone decide its shape.
pub(super) fn reach(connect: u32, rule: Rule) -> u32 {
    connect - u32::from(rule == Rule::Freestyle)
}

/// One player's shape at the middle of a window that reaches `reach` cells each way. The window is a
/// number in base 3, with the digits 0 for empty, 1 for the player's stone and 2 for blocked.
pub(super) fn classify_window(mut window: usize, reach: u32, connect: u32, rule: Rule) -> Shape {
    let (mut own, mut free) = (0, 0);
    for place in 0..=2 * reach {
        own |= u64::from(window % 3 == 1) << place;
        free |= u64::from(window % 3 != 2) << place;
        window /= 3;
    }
    if (free & !own) >> reach & 1 == 1 { classify(own, free, reach, connect, rule) } else { Dead }
}

/// The cells on each side of the middle one that an [`ExactTable`] sees.
pub(super) const EXACT_REACH: u32 = 5;
const EXACT_CELLS: u32 = 2 * EXACT_REACH + 1;

/// The shapes under the exact rule. Eleven cells would make a [`ShapeTable`] too large for the cache,
/// so this one is for a single player, and indexed in base 3.
pub(super) struct ExactTable {
    /// Each number's bits, read as digits in base 3.
    ternary: [u32; 1 << EXACT_CELLS],
    shapes: Vec<u8>,
}

impl ExactTable {
    /// The table for this length of winning line, if eleven cells are all that matter.
    pub fn get(connect: u32) -> Option<&'static Self> {
        static TABLES: [OnceLock<ExactTable>; EXACT_REACH as usize] = [const { OnceLock::new() }; 5];
        let shape = |window| classify_window(window, EXACT_REACH, connect, Rule::Exact) as u8;
        Some(TABLES.get(connect as usize - 1)?.get_or_init(|| Self {
            ternary: std::array::from_fn(|bits| {
                (0..EXACT_CELLS).rfold(0, |sum, place| 3 * sum + (bits as u32 >> place & 1))
            }),
            shapes: (0..3usize.pow(EXACT_CELLS)).map(shape).collect(),
        }))
    }

    /// [`classify_both`] at the middle of the lowest eleven bits.
    #[inline(always)]
    pub fn both(&self, black: u64, white: u64) -> u8 {
        let digits = |bits: u64| self.ternary[bits as usize % (1 << EXACT_CELLS)] as usize;
        let shape = |own: u64, other: u64| self.shapes[digits(own & !other) + 2 * digits(other)];
        shape(black, white) | shape(white, black) << 4
    }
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
        assert_eq!(
            shape_table(5).unwrap()[black | white << 9] & 15,
            classify(own, free, bit, 5, Rule::Freestyle) as u8
        );
        classify(own, free, bit, 5, Rule::Freestyle)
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

    #[test]
    fn under_the_exact_rule_an_overline_is_no_threat() {
        let cases = [
            ("xx*xx", Five),
            ("xxx*xx", Dead),
            ("x-xx*x-", ClosedFour),
            ("x-xx*x-x", Dead),
            ("x--x*x--x", ClosedThree),
        ];
        for (line, expected) in cases {
            let bits = |symbols: &str| line.chars().rev().fold(0, |bits, c| bits << 1 | u64::from(symbols.contains(c)));
            let (own, free, bit) = (bits("x"), bits("x-*"), bits("*").trailing_zeros());
            assert_eq!(classify(own, free, bit, 5, Rule::Exact), expected, "{line}");
            let [black, white] = [own | !free, !free].map(|marks| marks.rotate_right(bit.wrapping_sub(EXACT_REACH)));
            assert_eq!(ExactTable::get(5).unwrap().both(black, white) & 15, expected as u8, "{line}");
        }
    }
}
