//! The threat maps in exports, which all follow the recorded [steps](super::program).

use std::collections::HashMap;

use super::board::CODE_STARTS;
use super::codes::CODES;
use super::counts::{COUNTS, RANGE_OF, RANGES};
use super::program::{Operation, Step, prior_steps, registers, value_steps};
use crate::game::Grid;
use crate::portable::graph::{Array, Attribute, Wire};
use crate::portable::{PortableFeatures, Sums, WeightTables, c_array, c_constants};

pub(super) struct PortableMaps {
    pub grid: Grid,
    pub exact: bool,
}

fn array(steps: &[Step]) -> Array {
    let row = |&Step { operation, target, sources: [a, b], numbers: [x, y] }: &Step| {
        [operation as i32, target as i32, a as i32, b as i32, x, y]
    };
    Array { shape: vec![steps.len(), 6], values: steps.iter().flat_map(row).collect() }
}

fn ranges() -> Array {
    Array::list(RANGE_OF.map(usize::from))
}

impl PortableMaps {
    /// Follows the steps on planes `[batch, cells]`, and returns the outputs with their numbers.
    fn run<'g>(&self, steps: &[Step], observation: Wire<'g>) -> Vec<(Wire<'g>, [i32; 2])> {
        let (graph, Grid { rows, cols }, cells) = (observation.graph, self.grid, self.grid.cells());
        let mut planes = vec![observation; registers(steps)];
        for (at, plane) in planes[..3].iter_mut().enumerate() {
            *plane = observation.pick(1, at).reshape(&[0, cells as i64]);
        }
        let from = |[down, across]: [i32; 2]| {
            graph.table([cells], |[cell]| {
                let row = (cell / cols).checked_add_signed(down as isize).filter(|&row| row < rows);
                let col = (cell % cols).checked_add_signed(across as isize).filter(|&col| col < cols);
                row.zip(col).map_or(cells, |(row, col)| row * cols + col)
            })
        };
        let (mut shifts, mut outputs) = (HashMap::new(), Vec::new());
        for &Step { operation, target, sources, numbers } in steps {
            let [a, b] = sources.map(|source| planes[source]);
            planes[target] = match operation {
                Operation::And => a * b,
                Operation::Or => a.max(b),
                Operation::Without => a - a * b,
                Operation::Anywhere => a.largest(&[1]).unsqueeze(&[1]) * b,
                Operation::Shift => a.with_zero(2).gather(1, *shifts.entry(numbers).or_insert_with(|| from(numbers))),
                Operation::Count | Operation::Bit => {
                    outputs.push((a, numbers));
                    continue;
                }
            };
        }
        outputs
    }

    /// Those outputs as `[batch, outputs, cells]`.
    fn stacked<'g>(&self, outputs: &[(Wire<'g>, [i32; 2])]) -> Wire<'g> {
        let planes: Vec<_> = outputs.iter().map(|&(plane, _)| plane).collect();
        let all = planes[0].apply("Concat", &planes[1..], &[("axis", Attribute::Int(1))]);
        all.reshape(&[0, planes.len() as i64, self.grid.cells() as i64])
    }
}

impl PortableFeatures for PortableMaps {
    fn definitions(&self) -> Vec<(&'static str, Array)> {
        vec![
            ("threats.value_steps", array(&value_steps(self.exact))),
            ("threats.prior_steps", array(&prior_steps(self.exact))),
            ("threats.ranges", ranges()),
            ("threats.code_starts", Array::list(CODE_STARTS[..CODES.len()].iter().copied())),
        ]
    }

    fn sums<'g>(&self, observation: Wire<'g>, tables: WeightTables<'g>) -> Sums<'g> {
        let graph = observation.graph;
        let sizes = self.stacked(&self.run(&value_steps(self.exact), observation)).sum(&[2]);
        let sizes = sizes.min(graph.integer(u8::MAX.into()));
        let rows = tables.value_rows(graph.array(&ranges()).at(sizes) + graph.table([COUNTS], |[set]| set * RANGES));
        let bits = self.run(&prior_steps(self.exact), observation);
        let weights = bits.chunk_by(|a, b| a.1[0] == b.1[0]).zip(CODE_STARTS).map(|(bits, start)| {
            let code = (self.stacked(bits) * graph.table([bits.len(), 1], |[bit, _]| 1 << bit)).sum(&[1]);
            tables.prior_weights(code + start)
        });
        Sums {
            stage: sizes.pick(1, 0).min(graph.integer(0)),
            value: (rows * sizes.unsqueeze(&[2])).sum(&[1]),
            prior: weights.reduce(|sum, weights| sum + weights).expect("there are codes"),
        }
    }

    fn c_reader(&self) -> Option<String> {
        let (value, prior) = (value_steps(self.exact), prior_steps(self.exact));
        let constants = [
            ("VALUE_STEPS", value.len()),
            ("REGISTERS", registers(&value).max(registers(&prior))),
            ("RANGES", RANGES),
            ("CONNECT", 5),
        ];
        let parts = [
            c_constants(&constants),
            c_array("int16_t", "prefix_value_steps", array(&value).values),
            c_array("unsigned char", "prefix_ranges", ranges().values),
            include_str!("export.h").into(),
        ];
        Some(parts.join("\n"))
    }

    fn c_follower(&self, _: &[i16]) -> String {
        let prior = prior_steps(self.exact);
        let parts = [
            c_constants(&[("PRIOR_STEPS", prior.len()), ("CODES", CODES.len())]),
            c_array("int16_t", "prefix_prior_steps", array(&prior).values),
            c_array("int32_t", "prefix_code_starts", CODE_STARTS),
            include_str!("follow.h").into(),
        ];
        parts.join("\n")
    }
}
