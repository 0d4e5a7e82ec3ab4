//! A picture as a list of plain shapes, which `svg.rs` and `pdf.rs` write out alike.

use crate::report::text::{one_line, shorten};

/// Series colours on white. `page.css` has the same, and others for a dark page.
pub(in crate::report) const PALETTE: [u32; 8] =
    [0x1f6fd0, 0xd9600b, 0x12886a, 0xb8429b, 0x7a5cd6, 0xa07c00, 0xcf3347, 0x5d6b7a];
/// The usual size of text.
pub(super) const TEXT: f64 = 12.0;
/// Where Helvetica is missing, the font that stands in may be this much wider.
const FONT_SLACK: f64 = 1.15;

/// x and y, from the top left.
pub(super) type At = [f64; 2];

/// `page.css` has a variable of the same name for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Paint {
    Paper,
    Ink,
    Muted,
    Rule,
    Axis,
    Series(usize),
}

impl Paint {
    /// `0xRRGGBB`.
    pub fn on_white(self) -> u32 {
        match self {
            Self::Paper => 0xffffff,
            Self::Ink => 0x1b2430,
            Self::Muted => 0x5d6b7a,
            Self::Rule => 0xe4e8ed,
            Self::Axis => 0xaab4c0,
            Self::Series(index) => PALETTE[index % PALETTE.len()],
        }
    }
}

/// The point of a text's baseline that is at its position.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// The middle, of a text that reads upwards.
    Upwards,
}

pub(super) enum Geometry {
    /// With round ends. `dashes` are the lengths on and off.
    Line {
        points: Vec<At>,
        width: f64,
        dashes: Option<[f64; 2]>,
    },
    Area(Vec<At>),
    Disc(At, f64),
    Text {
        at: At,
        text: String,
        size: f64,
        anchor: Anchor,
    },
}

pub(super) struct Mark {
    pub shape: Geometry,
    pub paint: Paint,
    pub opacity: f64,
    /// What hovering over it shows.
    pub tip: String,
}

/// Marks in the order of painting, within a frame.
#[derive(Default)]
pub(in crate::report) struct Drawing {
    pub(super) corner: At,
    pub(super) size: At,
    pub(super) marks: Vec<Mark>,
}

impl Drawing {
    pub(super) fn add(&mut self, shape: Geometry, paint: Paint) -> &mut Mark {
        self.marks.push_mut(Mark { shape, paint, opacity: 1.0, tip: String::new() })
    }

    pub(super) fn line(&mut self, from: At, to: At, width: f64, paint: Paint) -> &mut Mark {
        self.add(Geometry::Line { points: vec![from, to], width, dashes: None }, paint)
    }

    pub(super) fn rectangle(&mut self, [x, y]: At, [width, height]: At, paint: Paint) -> &mut Mark {
        self.add(Geometry::Area(vec![[x, y], [x + width, y], [x + width, y + height], [x, y + height]]), paint)
    }

    pub(super) fn text(&mut self, at: At, anchor: Anchor, text: &str) -> &mut Mark {
        self.add(Geometry::Text { at, text: one_line(text), size: TEXT, anchor }, Paint::Muted)
    }
}

/// The width of `text` in Helvetica, at a size of 1.
pub(super) fn helvetica_width(text: &str) -> f64 {
    // In thousandths, from the space to the tilde.
    const ASCII: [u16; 95] = [
        278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556,
        556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667,
        556, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556, 333, 556,
        556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722,
        500, 500, 500, 334, 260, 334, 584,
    ];
    let other = |c: char| if c < 'ɏ' || c == '−' { 576 } else { 1000 };
    let width = |c: char| ASCII.get((c as usize).wrapping_sub(32)).copied().unwrap_or(other(c));
    text.chars().map(|c| f64::from(width(c))).sum::<f64>() / 1000.0
}

/// The room that `text` needs at the usual size.
pub(super) fn room_for(text: &str) -> f64 {
    helvetica_width(text) * TEXT * FONT_SLACK
}

/// `text`, shortened until it fits in `room`.
pub(super) fn fitted(text: &str, room: f64) -> String {
    (2..=120)
        .rev()
        .map(|most| shorten(text, most))
        .find(|text| room_for(text) <= room)
        .unwrap_or_else(|| shorten(text, 2))
}
