//! A game's compact trajectory: what its search answered, in order.
//!
//! All else in a self-play game follows from its seed. So the learner gets a worker's samples by
//! playing the game again with these answers in place of the search.

use super::searcher::{Request, Searcher};
use crate::Result;
use crate::game::{Game, Random, Value};
use crate::remote::{decode, encode};

/// A searcher whose answers are also written down.
pub(super) struct Recording<G: Game> {
    pub searcher: Box<dyn Searcher<G>>,
    pub bytes: Vec<u8>,
}

impl<G: Game> Searcher<G> for Recording<G> {
    fn new_game(&mut self) {
        self.searcher.new_game();
    }

    fn answer(&mut self, requests: &mut [Request<G>]) -> Result<()> {
        self.searcher.answer(requests)?;
        for request in requests {
            let prior = if request.wants_prior { &request.prior[..] } else { &[] };
            self.bytes.extend(encode(&(request.answer, prior, &request.visits)));
        }
        Ok(())
    }

    fn evaluate(&mut self, state: &G::State, random: &mut Random) -> Result<Value> {
        self.searcher.evaluate(state, random).inspect(|value| self.bytes.extend(encode(value)))
    }
}

/// A searcher that reads its answers.
pub(super) struct Playback<'a>(pub &'a [u8]);

impl<G: Game> Searcher<G> for Playback<'_> {
    fn answer(&mut self, requests: &mut [Request<G>]) -> Result<()> {
        for request in requests {
            (request.answer, request.prior, request.visits) = decode(&mut self.0)?;
        }
        Ok(())
    }

    fn evaluate(&mut self, _: &G::State, _: &mut Random) -> Result<Value> {
        decode(&mut self.0)
    }
}
