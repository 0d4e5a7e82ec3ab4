//! A pattern model's graph.

use super::{Builder, Outputs};
use crate::blueprint::graph::{Element, Side, Wire};
use crate::blueprint::{Sums, WeightTables};

const MOVES: Side = Side::Any("moves");

pub(super) fn build<'g>(builder: &Builder<'g>) -> Outputs<'g> {
    let shape = &builder.tensor("value.table").expect("a pattern model has a table").shape;
    let (features, width) = (shape[1], shape.get(2).copied());
    let value = builder.reshaped("value.table", Some(vec![shape[0] * features, width.unwrap_or(1)]));
    let tables = WeightTables { value, prior: builder.weights("prior.table"), shared_rows: None };
    let (Sums { stage, value, prior }, scale, moves) = match &builder.subject.blueprint {
        Some(blueprint) => (
            blueprint.sums(builder.observation().cast(Element::I32), tables),
            builder.graph.float(blueprint.scale()),
            Side::Fixed(builder.subject.actions),
        ),
        None => (listed_sums(builder, tables, features), builder.input("scale", Element::F32, &[]), MOVES),
    };
    let of_stage = |name: &str| builder.weights(name).at(stage);
    let sums = value.cast(Element::F32) * of_stage("value.step").unsqueeze(&[1]);
    let output = match width {
        None => sums.sum(&[1]),
        Some(_) => {
            let hidden = (sums + of_stage("value.hidden_bias")).relu();
            (hidden * of_stage("value.output")).sum(&[1]) + of_stage("value.output_bias")
        }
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
