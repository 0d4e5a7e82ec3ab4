//! Games against other players than the model itself.
//!
//! The model's own search still values every position and gives the prior's target. An opponent only chooses
//! its side's moves, which count as exploring ones where the search would have played another.

use super::config::SelfPlayConfig;
use super::searcher::{Request, Searcher};
use crate::game::{Action, Game, Random, Value};
use crate::players::{Catalog, Entrant, Player, Turn};
use crate::{Error, Result, Stop};

/// Checks the opponents that are players' specs.
pub(super) fn enter<G: Game>(catalog: &Catalog<G>, config: &SelfPlayConfig) -> Result<Vec<Entrant<G>>> {
    if catalog.game().players() == 1 && !config.opponents.is_empty() {
        return Err(Error::input("a game for one player has no opponent; drop the key"));
    }
    config.fixed_opponents().map(|spec| catalog.entrant(spec)).collect()
}

/// A searcher that leaves the moves of an opponent's side to that opponent.
pub(super) struct Opposed<G: Game> {
    searcher: Box<dyn Searcher<G>>,
    fixed: Vec<Fixed<G>>,
    /// The search of self-play, with earlier models. Together they are drawn as often as one fixed player.
    snapshots: Vec<Box<dyn Searcher<G>>>,
    stop: Stop,
}

struct Fixed<G: Game> {
    entrant: Entrant<G>,
    /// Made on first use, since a player may hold a large table or a process.
    player: Option<Box<dyn Player<G>>>,
    has_moved: bool,
}

impl<G: Game> Opposed<G> {
    pub fn new(
        searcher: Box<dyn Searcher<G>>,
        entrants: &[Entrant<G>],
        snapshots: Vec<Box<dyn Searcher<G>>>,
        stop: &Stop,
    ) -> Self {
        let fixed = entrants.iter().map(|entrant| Fixed { entrant: entrant.clone(), player: None, has_moved: false });
        Self { searcher, fixed: fixed.collect(), snapshots, stop: stop.clone() }
    }

    /// The move of the opponent that `draw` chooses. Before there is any snapshot, that may be the model itself.
    fn reply(&mut self, draw: u64, request: &mut Request<G>) -> Result<Action> {
        let mut draw = Random::new(draw);
        let choice = draw.below(self.fixed.len() + usize::from(!self.snapshots.is_empty()));
        if let Some(Fixed { entrant, player, has_moved }) = self.fixed.get_mut(choice) {
            let player = player.get_or_insert_with(|| entrant.player());
            if !std::mem::replace(has_moved, true) {
                player.new_game()?;
            }
            let mut turn = Turn::new(&request.state, &self.stop);
            (turn.start, turn.history) = (&request.start, &request.history);
            return Ok(player.choose(&turn, &mut request.random)?.action);
        }
        let choice = draw.below(self.snapshots.len());
        let Some(snapshot) = self.snapshots.get_mut(choice) else { return Ok(request.answer.action) };
        let mut asked = [Request::new(request.state.clone(), Random::new(request.random.bits()))];
        snapshot.answer(&mut asked).map(|()| asked[0].answer.action)
    }
}

impl<G: Game> Searcher<G> for Opposed<G> {
    fn new_game(&mut self) {
        self.searcher.new_game();
        self.snapshots.iter_mut().for_each(|snapshot| snapshot.new_game());
        self.fixed.iter_mut().for_each(|fixed| fixed.has_moved = false);
    }

    fn answer(&mut self, requests: &mut [Request<G>]) -> Result<()> {
        self.searcher.answer(requests)?;
        for request in requests {
            if let Some(draw) = request.opponent {
                let action = self.reply(draw, request)?;
                request.answer.cut |= action != request.answer.action;
                request.answer.action = action;
            }
        }
        Ok(())
    }

    fn evaluate(&mut self, state: &G::State, random: &mut Random) -> Result<Value> {
        self.searcher.evaluate(state, random)
    }
}
