//! A game's compact trajectory: what its search answered, in order.
//!
//! All else in a self-play game follows from its seed. So the learner gets a worker's samples by
//! playing the game again with these answers in place of the search.

use super::teacher::{Advice, Request, Teacher};
use crate::Result;
use crate::game::{Action, Game, Random, Value};
use crate::remote::take;

/// Marks advice that cuts the trace.
const CUT: Action = 1 << 15;

/// A teacher whose answers are also written down.
pub(super) struct Recording<G: Game> {
    pub teacher: Box<dyn Teacher<G>>,
    pub bytes: Vec<u8>,
}

impl<G: Game> Teacher<G> for Recording<G> {
    fn new_game(&mut self) {
        self.teacher.new_game();
    }

    fn advise(&mut self, requests: &mut [Request<G>]) -> Result<()> {
        self.teacher.advise(requests)?;
        for request in requests {
            write(&mut self.bytes, request.advice, request.wants_prior.then_some(&request.prior));
        }
        Ok(())
    }

    fn evaluate(&mut self, state: &G::State, random: &mut Random) -> Result<Value> {
        self.teacher.evaluate(state, random).inspect(|value| self.bytes.extend(value.0.to_le_bytes()))
    }
}

/// A teacher that reads its answers.
pub(super) struct Playback<'a>(pub &'a [u8]);

impl<G: Game> Teacher<G> for Playback<'_> {
    fn advise(&mut self, requests: &mut [Request<G>]) -> Result<()> {
        for request in requests {
            request.advice = read(&mut self.0, request.wants_prior.then_some(&mut request.prior))?;
        }
        Ok(())
    }

    fn evaluate(&mut self, _: &G::State, _: &mut Random) -> Result<Value> {
        Ok(Value(f32::from_le_bytes(take(&mut self.0)?)))
    }
}

fn write(bytes: &mut Vec<u8>, advice: Advice, prior: Option<&[(Action, f32)]>) {
    bytes.extend((advice.action | if advice.cut { CUT } else { 0 }).to_le_bytes());
    bytes.extend(advice.value.0.to_le_bytes());
    if let Some(prior) = prior {
        bytes.extend((prior.len() as u16).to_le_bytes());
        for (action, probability) in prior {
            bytes.extend(action.to_le_bytes());
            bytes.extend(probability.to_le_bytes());
        }
    }
}

fn read(bytes: &mut &[u8], prior: Option<&mut Vec<(Action, f32)>>) -> Result<Advice> {
    let (action, value) = (Action::from_le_bytes(take(bytes)?), Value(f32::from_le_bytes(take(bytes)?)));
    if let Some(prior) = prior {
        prior.clear();
        for _ in 0..u16::from_le_bytes(take(bytes)?) {
            prior.push((Action::from_le_bytes(take(bytes)?), f32::from_le_bytes(take(bytes)?)));
        }
    }
    Ok(Advice { action: action & !CUT, value, cut: action & CUT != 0 })
}
