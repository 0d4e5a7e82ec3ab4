//! The threat maps as a list of steps on registers, so that exports and large boards follow the one definition.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::{BitAnd, BitOr};

use super::codes::codes;
use super::counts::counts;
use super::plane::{LINES, Plane};
use super::side::Side;

/// The first registers hold the mover's stones, the opponent's, and the empty cells.
const INPUTS: usize = 3;

/// `docs/export.md` specifies these, and their numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    And,
    Or,
    Without,
    Anywhere,
    /// Its numbers are the steps down and across.
    Shift,
    /// The next set that the value counts.
    Count,
    /// Its numbers are a code and a bit of it.
    Bit,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub operation: Operation,
    pub target: usize,
    /// An operation with one source has it twice.
    pub sources: [usize; 2],
    pub numbers: [i32; 2],
}

impl Step {
    fn is_output(&self) -> bool {
        matches!(self.operation, Operation::Count | Operation::Bit)
    }
}

pub(super) fn value_steps(exact: bool) -> Vec<Step> {
    record(exact, |sides, _| counts(sides, |plane| _ = plane.step(Operation::Count, plane, [0; 2])))
}

pub(super) fn prior_steps(exact: bool) -> Vec<Step> {
    record(exact, |sides, stones| {
        let mut code = 0;
        codes(sides, stones, |parts| {
            for (&plane, bit) in parts.iter().copied().flatten().zip(0..) {
                plane.step(Operation::Bit, plane, [code, bit]);
            }
            code += 1;
        });
    })
}

/// How many registers the steps use.
pub(super) fn registers(steps: &[Step]) -> usize {
    steps.iter().map(|step| step.target + 1).max().unwrap_or(0)
}

/// The steps so far, each with a register of its own, and where to find each so that none is repeated.
#[derive(Default)]
struct Tape {
    steps: Vec<Step>,
    known: HashMap<Step, usize>,
}

/// A plane that writes down what is done with it.
#[derive(Clone, Copy)]
pub(super) struct Recorder<'t> {
    tape: &'t RefCell<Tape>,
    register: usize,
}

fn record(exact: bool, outputs: impl for<'t> FnOnce(&[Side<Recorder<'t>>; 2], [Recorder<'t>; 2])) -> Vec<Step> {
    let tape = RefCell::default();
    let [own, other, empty] = std::array::from_fn(|register| Recorder { tape: &tape, register });
    let sides = [own, other].map(|stones| {
        let mut side = Side::new(empty);
        side.read(stones, empty, exact);
        side
    });
    outputs(&sides, [own, other]);
    allocate(tape.into_inner().steps)
}

/// Drops the steps that no output needs, and lets the others share registers.
fn allocate(mut steps: Vec<Step>) -> Vec<Step> {
    // Going backwards, a plane takes a register at its last use, and frees it where it is made.
    let (mut registers, mut free): (HashMap<_, _>, Vec<_>) = ((0..INPUTS).zip(0..).collect(), Vec::new());
    steps.reverse();
    steps.retain_mut(|step| {
        step.target = match registers.remove(&step.target) {
            Some(register) => register,
            None if step.is_output() => 0,
            None => return false,
        };
        for source in &mut step.sources {
            let unused = registers.len() + usize::from(step.target > 0);
            *source = *registers.entry(*source).or_insert_with(|| free.pop().unwrap_or(unused));
        }
        // Only now, so that no step overwrites its own source.
        free.extend(Some(step.target).filter(|&target| target > 0));
        true
    });
    steps.reverse();
    steps
}

impl Recorder<'_> {
    #[inline(never)]
    fn step(self, operation: Operation, other: Self, numbers: [i32; 2]) -> Self {
        let Tape { steps, known } = &mut *self.tape.borrow_mut();
        let (step, target) =
            (Step { operation, target: 0, sources: [self.register, other.register], numbers }, INPUTS + steps.len());
        let register = if step.is_output() { target } else { *known.entry(step).or_insert(target) };
        if register == target {
            steps.push(Step { target, ..step });
        }
        Self { register, ..self }
    }
}

impl BitAnd for Recorder<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.step(Operation::And, other, [0; 2])
    }
}

impl BitOr for Recorder<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.step(Operation::Or, other, [0; 2])
    }
}

impl Plane for Recorder<'_> {
    fn without(self, other: Self) -> Self {
        self.step(Operation::Without, other, [0; 2])
    }

    fn along<const LINE: usize, const STEPS: i32>(self) -> Self {
        self.step(Operation::Shift, self, LINES[LINE].map(|step| step * STEPS))
    }

    fn anywhere(self, cells: Self) -> Self {
        self.step(Operation::Anywhere, cells, [0; 2])
    }
}
