//! A game's compact trajectory: what its search answered, in order.
//!
//! All else in a self-play game follows from its seed. So the learner gets a worker's samples by
//! playing the game again with these answers in place of the search.

use super::teacher::{Advice, Request, Teacher};
use crate::Result;
use crate::game::{Action, Game, Random, Value};
use crate::remote::take;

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
    bytes.push(advice.cut.into());
    bytes.extend(advice.action.to_le_bytes());
    bytes.extend(advice.value.0.to_le_bytes());
    if let Some(prior) = prior {
        bytes.extend((prior.len() as u32).to_le_bytes());
        for (action, probability) in prior {
            bytes.extend(action.to_le_bytes());
            bytes.extend(probability.to_le_bytes());
        }
    }
}

fn read(bytes: &mut &[u8], prior: Option<&mut Vec<(Action, f32)>>) -> Result<Advice> {
    let [cut] = take(bytes)?;
    let (action, value) = (Action::from_le_bytes(take(bytes)?), Value(f32::from_le_bytes(take(bytes)?)));
    if let Some(prior) = prior {
        prior.clear();
        for _ in 0..u32::from_le_bytes(take(bytes)?) {
            prior.push((Action::from_le_bytes(take(bytes)?), f32::from_le_bytes(take(bytes)?)));
        }
    }
    Ok(Advice { action, value, cut: cut != 0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_action_id_reads_back_with_its_flag_and_its_prior() {
        let every_move: Vec<_> = (0..=Action::MAX).map(|action| (action, 0.5)).collect();
        for (action, cut) in [(7, true), (1 << 15, false), (Action::MAX, false), (Action::MAX, true)] {
            let (mut bytes, mut prior) = (Vec::new(), Vec::new());
            write(&mut bytes, Advice { action, value: Value(-2.0), cut }, Some(&every_move));
            let advice = read(&mut &bytes[..], Some(&mut prior)).unwrap();
            assert!((advice.action, advice.value.0, advice.cut) == (action, -2.0, cut) && prior == every_move);
        }
    }
}
