//! The threat maps of any board, by their recorded [steps](super::program). Compiled, they would be megabytes of code.

use super::board::{CODE_BITS, Kernels};
use super::counts::feature;
use super::program::{Operation, Step, prior_steps, registers, value_steps};
use crate::game::Feature;
use crate::simd;

/// The empty rows above and below a plane, for shifts to read.
const MARGIN: usize = 2;

pub(super) struct Interpreter {
    value: Vec<Step>,
    prior: Vec<Step>,
    /// Each has a word for each row.
    registers: Vec<Vec<u64>>,
}

impl Interpreter {
    pub fn new(rows: usize, exact: bool) -> Self {
        let (value, prior) = (value_steps(exact), prior_steps(exact));
        let registers = vec![vec![0; rows + 2 * MARGIN]; registers(&value).max(registers(&prior))];
        Self { value, prior, registers }
    }
}

impl Kernels for Interpreter {
    fn count(&mut self, inputs: &[u64], out: &mut Vec<Feature>) {
        let mut set = 0;
        run(&self.value, &mut self.registers, inputs, |plane, _| {
            let feature = feature(set, simd::widest(|| plane.iter().map(|row| row.count_ones()).sum()));
            out.extend(Some(feature).filter(|feature| feature.count() > 0));
            set += 1;
        });
    }

    fn encode(&mut self, inputs: &[u64], out: &mut [u64]) {
        run(&self.prior, &mut self.registers, inputs, |plane, [code, bit]| {
            out[(code as usize * CODE_BITS + bit as usize) * plane.len()..][..plane.len()].copy_from_slice(plane);
        });
    }
}

fn run(steps: &[Step], registers: &mut [Vec<u64>], inputs: &[u64], mut output: impl FnMut(&[u64], [i32; 2])) {
    let rows = inputs.len() / 3;
    for row in 0..rows {
        let [own, other, all] = [0, 1, 2].map(|plane| inputs[plane * rows + row]);
        for (register, cells) in registers.iter_mut().zip([own, other, all & !(own | other)]) {
            register[MARGIN + row] = cells;
        }
    }
    simd::widest(
        #[inline(always)]
        || {
            for &Step { operation, target, sources: [a, b], numbers } in steps {
                if let Operation::Count | Operation::Bit = operation {
                    output(&registers[a][MARGIN..][..rows], numbers);
                    continue;
                }
                let [down, across] = numbers;
                let mut plane = std::mem::take(&mut registers[target]);
                let a = &registers[a][MARGIN.wrapping_add_signed(down as isize)..][..rows];
                let words = plane[MARGIN..].iter_mut().zip(a.iter().zip(&registers[b][MARGIN..]));
                match operation {
                    Operation::And => words.for_each(|(out, (a, b))| *out = a & b),
                    Operation::Or => words.for_each(|(out, (a, b))| *out = a | b),
                    Operation::Without => words.for_each(|(out, (a, b))| *out = a & !b),
                    Operation::Shift if across < 0 => words.for_each(|(out, (a, _))| *out = a << -across),
                    Operation::Shift => words.for_each(|(out, (a, _))| *out = a >> across),
                    _ if a.iter().any(|&row| row != 0) => words.for_each(|(out, (_, b))| *out = *b),
                    _ => words.for_each(|(out, _)| *out = 0),
                }
                registers[target] = plane;
            }
        },
    );
}
