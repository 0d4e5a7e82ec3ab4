//! How to find a pattern model's features without Plyground: as tables, as a graph and as C.

pub mod graph;
mod tuples;

use std::fmt::{Display, Write};

use graph::{Array, Element, Wire};
pub use tuples::{Lookup, PortableTuples, TupleReading};

/// `prefix_evaluate_bits`, for two colours on up to 64 cells.
pub const C_FROM_BITS: &str = include_str!("bits.h");

/// A description of a game's features, for exports. It names no game's type.
pub trait PortableFeatures {
    /// The tables that define the features, by their names in an export.
    fn definitions(&self) -> Vec<(&'static str, Array)>;

    /// The sums of weights for int32 observations `[batch, planes, rows, cols]`.
    fn sums<'g>(&self, observation: Wire<'g>, tables: WeightTables<'g>) -> Sums<'g>;

    /// C99 that defines `prefix_accumulate`, which calls `prefix_add` for each feature of a board.
    fn c_reader(&self) -> Option<String> {
        None
    }

    /// To go with that, `prefix_position` and the other functions that `export/c/weights.h` declares.
    /// `value_table` holds the weights of the value's first table.
    fn c_follower(&self, _value_table: &[i16]) -> String {
        String::new()
    }

    /// The features that stand for nothing but empty cells.
    fn blank_features(&self) -> Vec<usize> {
        Vec::new()
    }

    /// What the model's output is multiplied by, in every position.
    fn scale(&self) -> f32 {
        1.0
    }
}

/// How to find the planes of legal moves that a game offers to an nnue.
pub trait PortableMoves {
    /// For int32 observations, each plane as `[batch, cells]`.
    fn planes<'g>(&self, observation: Wire<'g>) -> Vec<Wire<'g>>;

    /// C99 that defines `prefix_marks_move`, which `export/c/nnue.h` declares, and `prefix_play`.
    fn c_source(&self) -> &'static str;
}

/// A model's quantised weights in a graph.
#[derive(Clone, Copy)]
pub struct WeightTables<'g> {
    /// `[stages * features, width]`.
    pub value: Wire<'g>,
    /// `[move features]`.
    pub prior: Wire<'g>,
    /// If all stages share one set of rows, how many it has.
    pub shared_rows: Option<usize>,
}

impl<'g> WeightTables<'g> {
    /// The value weights at `indices`, in a new last axis.
    pub fn value_rows(self, indices: Wire<'g>) -> Wire<'g> {
        let indices =
            self.shared_rows.map_or(indices, |rows| indices.apply("Mod", &[indices.graph.integer(rows)], &[]));
        self.value.at(indices).cast(Element::I32)
    }

    /// The prior's weights at `indices`.
    pub fn prior_weights(self, indices: Wire<'g>) -> Wire<'g> {
        self.prior.at(indices).cast(Element::I32)
    }
}

/// What the features of a batch of positions add up to. All are int32.
pub struct Sums<'g> {
    /// `[batch]`.
    pub stage: Wire<'g>,
    /// `[batch, width]`, or `[batch, groups, width]`.
    pub value: Wire<'g>,
    /// `[batch, actions]`, with any number for an illegal action.
    pub prior: Wire<'g>,
}

/// The definitions of constants in C, whose names get the header's prefix.
pub fn c_constants(constants: &[(&str, usize)]) -> String {
    constants.iter().map(|(name, value)| format!("#define PREFIX_{name} {value}\n")).collect()
}

/// The definition of a constant array in C, with `values` as they print.
pub fn c_array(element: &str, name: &str, values: impl IntoIterator<Item = impl Display>) -> String {
    const PER_LINE: usize = 24;
    let mut text = format!("static const {element} {name}[] = {{");
    for (index, value) in values.into_iter().enumerate() {
        write!(text, "{}{value},", if index % PER_LINE == 0 { "\n" } else { "" }).ok();
    }
    text + "\n};\n"
}

/// Lists of numbers as two arrays in C. List `i` runs from `NAME_ends[i]` to `NAME_ends[i + 1]` in `NAME`.
pub fn c_lists(name: &str, lists: &[Vec<usize>]) -> String {
    let ends = lists.iter().scan(0, |end, list| {
        *end += list.len();
        Some(*end)
    });
    c_array("int32_t", &format!("{name}_ends"), [0].into_iter().chain(ends))
        + &c_array("int32_t", name, lists.iter().flatten())
}
