//! A pattern model's graph.

use super::{Builder, Outputs};
use crate::model::sparse::Form;
use crate::portable::graph::{Element, Side, Wire};
use crate::portable::{Sums, WeightTables};

const MOVES: Side = Side::Any("moves");

pub(super) fn build<'g>(builder: &Builder<'g>, form: Form) -> Outputs<'g> {
    let Form { features, width, .. } = form;
    let value = builder.reshaped("value.table", Some(vec![form.tables * features, width]));
    let shared_rows = (form.heads > 1).then_some(features);
    let tables = WeightTables { value, prior: builder.weights("prior.table"), shared_rows };
    let (Sums { stage, value, prior }, scale, moves) = match &builder.exported.portable {
        Some(portable) => (
            portable.sums(builder.observation().cast(Element::I32), tables),
            builder.graph.float(portable.scale()),
            Side::Fixed(builder.exported.actions),
        ),
        None => (listed_sums(builder, tables, features), builder.input("scale", Element::F32, &[]), MOVES),
    };
    let of_stage = |name: &str| builder.weights(name).at(stage);
    let step = if form.tables == 1 { builder.weights("value.step") } else { of_stage("value.step") };
    let sums = value.cast(Element::F32).reshape(&[0, form.groups() as i64, width as i64]) * step.unsqueeze(&[1, 2]);
    let output = if form.heads == 0 {
        sums.sum(&[1, 2])
    } else {
        let [bias, output, skip] =
            ["value.hidden_bias", "value.output", "value.skip"].map(|name| of_stage(name).unsqueeze(&[1]));
        let hidden = sums + bias;
        (hidden.relu() * output + hidden * skip).sum(&[1, 2]) + of_stage("value.output_bias")
    };
    Outputs { value: output * scale, logits: prior.cast(Element::F32) * builder.weights("prior.step"), moves }
}

/// The sums of features that the caller lists, with a count of 0 to fill a list up.
pub(super) fn listed_sums<'g>(builder: &Builder<'g>, tables: WeightTables<'g>, per_stage: usize) -> Sums<'g> {
    let input = |name, sides: &[Side]| -> Wire<'g> { builder.input(name, Element::I32, sides) };
    let [features, counts] = ["features", "counts"].map(|name| input(name, &[Side::Any("features")]));
    let [move_features, move_counts] =
        ["move_features", "move_counts"].map(|name| input(name, &[MOVES, Side::Any("move_features")]));
    let stage = input("stage", &[]);
    let rows = tables.value_rows(features + (stage * per_stage).unsqueeze(&[1]));
    Sums {
        stage,
        value: (rows * counts.unsqueeze(&[2])).sum(&[1]),
        prior: (tables.prior_weights(move_features) * move_counts).sum(&[2]),
    }
}
