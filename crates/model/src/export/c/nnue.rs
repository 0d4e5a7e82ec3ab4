//! An nnue in C.

use super::{ExportSource, float};
use crate::model::sparse::{Input, NetShape};
use crate::portable::{C_FROM_BITS, c_array, c_constants, c_lists};

/// The net's constants and functions. `None` if it reads features that the game cannot give in C.
pub(super) fn source(exported: &ExportSource, shape: &NetShape) -> Option<(String, String)> {
    let (design, parts) = (&shape.design, exported.parts.as_ref()?);
    let has_patterns = design.table || design.has_features();
    let reader = if has_patterns { exported.portable.as_ref()?.c_reader()? } else { String::new() };
    // What is a pattern model's whole sum is only a part of the net's.
    let reader =
        reader.replace("prefix_accumulate", "prefix_sum_features").replace("PREFIX_WIDTH", "PREFIX_FEATURE_SUMS");
    let moves = exported.moves.as_ref().filter(|_| design.has(Input::Moves));
    let takes_moves = design.has(Input::Moves) && moves.is_none();
    let singles = (0..shape.planes).map(|plane| vec![plane]);
    let planes: Vec<Vec<usize>> = [Vec::new()].into_iter().chain(singles).chain(exported.overlaps.clone()).collect();
    let constants = [
        ("UNITS", design.width),
        ("HIDDEN", design.hidden),
        ("CODES", planes.len()),
        ("STRIDE", shape.stride),
        ("OBSERVES", design.has(Input::Observation).into()),
        ("FIRST_MOVE_BIT", 64 * shape.observation_words()),
        ("MOVE_PLANES", moves.map_or(0, |_| shape.move_planes)),
        ("TAKES_MOVES", takes_moves.into()),
        ("PARTS", shape.parts),
        ("PARTS_PER_ACTION", shape.parts_per_action),
        ("TABLE_FEATURES", shape.table_size[1]),
        ("WIDTH", 1 + design.width),
        ("HEADS", design.stages),
        ("STAGES", design.stages * shape.table_size[0].max(1)),
        ("FEATURE_SUMS", 1 + if shape.features > 0 { design.width } else { 0 }),
        ("HAS_PATTERNS", has_patterns.into()),
    ];
    let has_bits = planes.len() == 3 && shape.cells() <= 64 && !takes_moves;
    let functions: [&str; 7] = [
        &c_lists("prefix_planes", &planes),
        &c_array("int32_t", "prefix_parts", &parts.values),
        &c_array("unsigned char", "prefix_heads", (0..=shape.planes * shape.cells()).map(|marks| shape.stage(marks))),
        include_str!("nnue.h"),
        &reader,
        moves.map_or("", |moves| moves.c_source()),
        if has_bits { C_FROM_BITS } else { "" },
    ];
    Some((c_constants(&constants) + &format!("#define PREFIX_GAIN {}\n", float(shape.gain)), functions.concat()))
}
