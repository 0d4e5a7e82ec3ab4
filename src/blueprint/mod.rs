//! How to find a pattern model's features without Plyground: as tables, as a graph and as C.

pub(crate) mod graph;
mod tuples;

use std::fmt::{Display, Write};

use graph::{Array, Element, Wire};
pub(crate) use tuples::{Lookup, TupleBlueprint, TupleReading};

/// A description of a game's features, for exports. It names no game's type.
pub trait Blueprint {
    /// The tables that define the features, by their names in an export.
    fn definitions(&self) -> Vec<(&'static str, Array)>;

    /// The sums of weights for int32 observations `[batch, planes, rows, cols]`.
    fn sums<'g>(&self, observation: Wire<'g>, tables: WeightTables<'g>) -> Sums<'g>;

    /// C99 that defines `prefix_position` and the functions that `export/c/weights.h` declares.
    /// `value_table` holds the weights of the value, flat.
    fn c_source(&self, _value_table: &[i16]) -> Option<String> {
        None
    }

    /// What the model's output is multiplied by, in every position.
    fn scale(&self) -> f32 {
        1.0
    }
}

/// A model's quantised weights in a graph.
#[derive(Clone, Copy)]
pub struct WeightTables<'g> {
    /// `[stages * features, width]`.
    pub(crate) value: Wire<'g>,
    /// `[move features]`.
    pub(crate) prior: Wire<'g>,
}

impl<'g> WeightTables<'g> {
    /// The value weights at `indices`, in a new last axis.
    pub(crate) fn value_rows(self, indices: Wire<'g>) -> Wire<'g> {
        self.value.at(indices).cast(Element::I32)
    }

    /// The prior's weights at `indices`.
    pub(crate) fn prior_weights(self, indices: Wire<'g>) -> Wire<'g> {
        self.prior.at(indices).cast(Element::I32)
    }
}

/// What the features of a batch of positions add up to. All are int32.
pub struct Sums<'g> {
    /// `[batch]`.
    pub(crate) stage: Wire<'g>,
    /// `[batch, width]`.
    pub(crate) value: Wire<'g>,
    /// `[batch, actions]`, with any number for an illegal action.
    pub(crate) prior: Wire<'g>,
}

/// The definition of a constant array in C, with `values` as they print.
pub(crate) fn c_array(element: &str, name: &str, values: impl IntoIterator<Item = impl Display>) -> String {
    const PER_LINE: usize = 24;
    let mut text = format!("static const {element} {name}[] = {{");
    for (index, value) in values.into_iter().enumerate() {
        write!(text, "{}{value},", if index % PER_LINE == 0 { "\n" } else { "" }).ok();
    }
    text + "\n};\n"
}
