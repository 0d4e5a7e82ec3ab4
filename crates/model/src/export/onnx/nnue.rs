//! An nnue's graph, as `docs/export.md` specifies the net. It works in float32 on the stored integers.

use super::pattern::listed_sums;
use super::{Builder, Outputs};
use crate::model::sparse::{Input, NetShape};
use crate::portable::WeightTables;
use crate::portable::graph::{Attribute, Element, Side, Wire};

pub(super) fn build<'g>(builder: &Builder<'g>, shape: &NetShape) -> Outputs<'g> {
    let (graph, design, exported, cells) = (builder.graph, &shape.design, builder.exported, shape.cells());
    let weights = |name: &str| builder.weights(name).cast(Element::F32);
    let parts = graph.array(exported.parts.as_ref().expect("an nnue's actions have parts"));
    // The sum of the rows of the marked bits, where `bit` says which each mark is.
    let add_up = |marks: Wire<'g>, bit: Wire<'g>| marks.cast(Element::F32).matmul(weights("accumulator.bits").at(bit));
    let plane_bits = |first: usize, planes: usize| {
        graph.table([planes * cells], |[at]| (first + at / cells) * shape.stride + at % cells)
    };

    let observation = builder.observation().cast(Element::I32);
    let marks = observation
        .gather(1, graph.table([shape.planes], |[plane]| plane))
        .reshape(&[0, (shape.planes * cells) as i64]);
    let stage = graph.table([shape.planes * cells + 1], |[marks]| shape.stage(marks)).at(marks.sum(&[1]));
    let mut sums = weights("accumulator.bias").at(stage);
    if design.has(Input::Observation) {
        sums = sums + add_up(marks, plane_bits(0, shape.planes));
    }
    match &exported.moves {
        _ if !design.has(Input::Moves) => {}
        Some(moves) => {
            for (plane, marks) in (shape.planes..).zip(moves.planes(observation)) {
                sums = sums + add_up(marks, plane_bits(plane, 1));
            }
        }
        None => {
            let mask = builder.input("mask", Element::F32, &[Side::Fixed(shape.actions)]);
            let each = graph.table([shape.parts], |[part]| part);
            let marks = match shape.parts_per_action {
                1 => mask,
                _ => mask.matmul(parts.unsqueeze(&[2]).equals(each).sum(&[1]).cast(Element::F32)).min(graph.float(1.0)),
            };
            sums = sums + add_up(marks, each + 64 * shape.observation_words());
        }
    }

    // The patterns' sums over a table. What they would give for a prior is left unused.
    let pattern_sums = |value: Wire<'g>, shared_rows: Option<usize>| {
        let tables = WeightTables { value, prior: value, shared_rows };
        let listed = || listed_sums(builder, tables, shape.table_size[1]);
        exported.portable.as_ref().map_or_else(listed, |portable| portable.sums(observation, tables))
    };
    if shape.features > 0 {
        sums =
            sums + pattern_sums(builder.weights("accumulator.features"), Some(shape.features)).value.cast(Element::F32);
    }
    let units = sums.relu().min(graph.float(i16::MAX.into()));

    let of_stage = |name: &str| weights(name).at(stage);
    let dense = of_stage("dense.weight").matmul(units.unsqueeze(&[2])).sum(&[2]) * of_stage("dense.step")
        + of_stage("dense.bias");
    let floors = graph.table([design.hidden], |[unit]| (unit + 1 == design.hidden).into()).cast(Element::F32)
        * graph.float(f32::MIN);
    let mut value =
        ((dense.max(floors) * of_stage("output.weight")).sum(&[1]) + of_stage("output.bias")) * graph.float(shape.gain);
    if design.table {
        let table =
            pattern_sums(builder.reshaped("value.table", Some(vec![shape.table_size.iter().product(), 1])), None);
        value = value + table.value.cast(Element::F32).sum(&[1]) * weights("value.step").at(table.stage);
    }
    if design.table || design.has_features() {
        let listed = || builder.input("scale", Element::F32, &[]);
        value = value * exported.portable.as_ref().map_or_else(listed, |portable| graph.float(portable.scale()));
    }

    let by_part =
        units.apply("Gemm", &[weights("prior.weight")], &[("transB", Attribute::Int(1))]) * weights("prior.step");
    Outputs {
        value,
        logits: by_part.gather(1, parts).sum(&[2]) + weights("prior.bias"),
        moves: Side::Fixed(shape.actions),
    }
}
