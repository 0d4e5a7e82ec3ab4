//! A game's compact trajectory: what its search answered, in order.
//!
//! All else in a self-play game follows from its seed. So the learner gets a worker's samples by
//! playing the game again with these answers in place of the search.

use std::cell::RefCell;

use super::teacher::{Advice, PriorTarget, Teacher};
use crate::Result;
use crate::game::{Action, Game, Random, Value};
use crate::remote::take;

/// Marks advice that cuts the trace. No game has this many action ids.
const CUT: Action = 1 << 15;

/// A teacher whose answers are also written down.
pub(super) struct Recording<'a, G: Game> {
    pub teacher: Box<dyn Teacher<G>>,
    pub tape: &'a mut Vec<u8>,
}

impl<G: Game> Teacher<G> for Recording<'_, G> {
    fn new_game(&mut self) {
        self.teacher.new_game();
    }

    fn advise(&mut self, state: &G::State, mut prior: PriorTarget<'_>, random: &mut Random) -> Advice {
        let advice = self.teacher.advise(state, prior.as_deref_mut(), random);
        write(self.tape, &advice, prior.map(|prior| &prior[..]));
        advice
    }

    fn judge(&mut self, state: &G::State, random: &mut Random) -> Value {
        let value = self.teacher.judge(state, random);
        self.tape.extend(value.0.to_le_bytes());
        value
    }
}

fn write(tape: &mut Vec<u8>, advice: &Advice, prior: Option<&[(Action, f32)]>) {
    tape.extend((advice.action | if advice.cut { CUT } else { 0 }).to_le_bytes());
    tape.extend(advice.value.0.to_le_bytes());
    if let Some(prior) = prior {
        tape.extend((prior.len() as u16).to_le_bytes());
        for (action, probability) in prior {
            tape.extend(action.to_le_bytes());
            tape.extend(probability.to_le_bytes());
        }
    }
}

/// A teacher that reads its answers. What is left of the tape becomes an error if it runs out.
pub(super) struct Playback<'a, 't>(pub &'a RefCell<Result<&'t [u8]>>);

impl Playback<'_, '_> {
    fn next<const N: usize>(&self) -> [u8; N] {
        let mut left = self.0.borrow_mut();
        left.as_mut().map_err(|error| error.clone()).and_then(take).unwrap_or_else(|error| {
            *left = Err(error);
            [0; N]
        })
    }

    fn read(&self, prior: PriorTarget<'_>) -> Advice {
        let (action, value) = (Action::from_le_bytes(self.next()), Value(f32::from_le_bytes(self.next())));
        if let Some(prior) = prior {
            prior.clear();
            for _ in 0..u16::from_le_bytes(self.next()) {
                prior.push((Action::from_le_bytes(self.next()), f32::from_le_bytes(self.next())));
            }
        }
        Advice { action: action & !CUT, value, cut: action & CUT != 0 }
    }
}

impl<G: Game> Teacher<G> for Playback<'_, '_> {
    fn advise(&mut self, _: &G::State, prior: PriorTarget<'_>, _: &mut Random) -> Advice {
        self.read(prior)
    }

    fn judge(&mut self, _: &G::State, _: &mut Random) -> Value {
        Value(f32::from_le_bytes(self.next()))
    }
}
