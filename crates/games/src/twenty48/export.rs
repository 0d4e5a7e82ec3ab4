//! 2048's features in exports.

use super::board::{CELLS, TOP_RANK, sources};
use super::patterns::{FIRST_IN_SET, LARGE, MOVE_TUPLES, RADIX, SETS, TUPLES};
use crate::portable::graph::{Array, Wire};
use crate::portable::{PortableFeatures, Sums, WeightTables, c_array, c_constants};

pub(super) struct PortableTiles;

/// The cells that each tuple reads in each image, `[tuples, 8, length]`.
fn cells<const LENGTH: usize>(tuples: &[[usize; LENGTH]]) -> Array {
    let sources = sources();
    Array::from_fn([tuples.len(), 8, LENGTH], |[tuple, image, place]| sources[image][tuples[tuple][place]])
}

/// From codes `[batch, cells]` to features `[batch, tuples, 8]`.
fn look_up<'g>(codes: Wire<'g>, cells: &Array) -> Wire<'g> {
    let (graph, tuples, length) = (codes.graph, cells.shape[0], cells.shape[2]);
    let powers = graph.table([length], |[place]| RADIX.pow((length - 1 - place) as u32));
    (codes.gather(1, graph.array(cells)) * powers).sum(&[3])
        + graph.table([tuples, 1], |[tuple, _]| tuple * RADIX.pow(length as u32))
}

impl PortableFeatures for PortableTiles {
    fn definitions(&self) -> Vec<(&'static str, Array)> {
        vec![
            ("tiles.cells", cells(&TUPLES)),
            ("tiles.move_cells", cells(&MOVE_TUPLES)),
            ("tiles.coding", Array::list([LARGE, RADIX, FIRST_IN_SET, SETS])),
        ]
    }

    fn sums<'g>(&self, observation: Wire<'g>, tables: WeightTables<'g>) -> Sums<'g> {
        let (graph, marks) = (observation.graph, observation.reshape(&[0, 0, CELLS as i64]));
        let by_rank = |value: fn(usize) -> usize| graph.table([TOP_RANK], |[plane]| value(plane + 1));
        let present = marks.largest(&[2]);
        let large = present * by_rank(|rank| usize::from(rank >= LARGE));
        let code_of_plane =
            (by_rank(|rank| rank.min(LARGE)) + large.running_sum(1) - large).min(graph.integer(RADIX - 1));
        let codes = (marks * code_of_plane.unsqueeze(&[2])).sum(&[1]);
        let set = (present * by_rank(|rank| 1 << rank >> FIRST_IN_SET)).sum(&[1]) + SETS;
        let of_images = tables.prior_weights(look_up(codes, &cells(&MOVE_TUPLES))).sum(&[1]);
        Sums {
            stage: set.min(graph.integer(0)),
            value: tables.value_rows(look_up(codes, &cells(&TUPLES))).sum(&[1, 2]) + tables.value_rows(set),
            prior: of_images.reshape(&[0, 2, 4]).sum(&[1]),
        }
    }

    fn c_reader(&self) -> Option<String> {
        let constants = [
            ("LARGE", LARGE),
            ("RADIX", RADIX),
            ("FIRST_IN_SET", FIRST_IN_SET),
            ("SETS", SETS),
            ("TUPLES", TUPLES.len()),
            ("LENGTH", TUPLES[0].len()),
            ("MOVE_TUPLES", MOVE_TUPLES.len()),
            ("MOVE_LENGTH", MOVE_TUPLES[0].len()),
        ];
        let parts = [
            c_constants(&constants),
            c_array("unsigned char", "prefix_cells", cells(&TUPLES).values),
            c_array("unsigned char", "prefix_move_cells", cells(&MOVE_TUPLES).values),
            include_str!("export.h").into(),
        ];
        Some(parts.concat())
    }
}
