//! Several threads in one tree. Each takes the lock to back a batch of leaves up and to gather the
//! next, and evaluates them outside it.

use std::sync::{Mutex, PoisonError};

use super::batch::LeafBatch;
use super::{Descent, Mcts, Need, Progress, ROOT, Record, Selection, TreeSettings, note};
use crate::Result;
use crate::game::{Game, Random};
use crate::search::{Deadline, Guidance, Playouts, with_helpers};

/// Without `batch`, a thread gathers this many leaves of a cheap guide, so that it seldom waits for the lock.
const LEAVES_PER_LOCK: usize = 8;

struct Shared<'a, 'b, G: Game> {
    descent: &'a mut Descent<G>,
    record: &'a mut Record,
    progress: &'a mut Progress<'b>,
}

impl<G: Game> Mcts<G> {
    /// Goes on with a search whose root has its moves.
    pub(super) fn search_together(&mut self, progress: &mut Progress, random: &mut Random) -> Result<()> {
        let Self { descent, record, guidance, helpers, settings, .. } = self;
        let is_cheap = self.batch_size == 1 && !guidance.is_joint();
        let (size, deadline) = (if is_cheap { LEAVES_PER_LOCK } else { self.batch_size }, self.playouts.deadline);
        let (game, shared) = (descent.game.clone(), Mutex::new(Shared { descent, record, progress }));
        let work = |guidance: &mut Guidance<G>, random: &mut Random| {
            simulate(&game, &shared, guidance, (settings, size, deadline), random)
        };
        let mut helpers: Vec<_> = helpers.iter_mut().map(|guidance| (guidance, Random::new(random.bits()))).collect();
        let (led, helped) =
            with_helpers(&mut helpers, &|(guidance, random), _| work(guidance, random), || work(guidance, random));
        helped.into_iter().fold(led, Result::and)
    }
}

/// One thread's share of the simulations.
fn simulate<G: Game>(
    game: &G,
    shared: &Mutex<Shared<G>>,
    guidance: &mut Guidance<G>,
    (settings, size, deadline): (&TreeSettings, usize, Deadline),
    random: &mut Random,
) -> Result<()> {
    let (mut batch, mut playouts, mut evaluated) = (LeafBatch::new(), Playouts::new(settings.radius), Ok(0));
    playouts.deadline = deadline;
    loop {
        {
            let shared = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            let plies = evaluated.inspect_err(|_| shared.progress.most_sims = 0)?;
            batch.back_up(shared.descent, shared.record);
            shared.progress.meter.spend(plies);
            shared.gather(&mut batch, size, guidance, settings, random);
        }
        if batch.len() == 0 {
            return Ok(());
        }
        evaluated = batch.evaluate(game, guidance, &mut playouts, random);
    }
}

impl<G: Game> Shared<'_, '_, G> {
    /// Leaves the batch empty only if the search is over.
    fn gather(
        &mut self,
        batch: &mut LeafBatch<G>,
        size: usize,
        guidance: &Guidance<G>,
        settings: &TreeSettings,
        random: &mut Random,
    ) {
        let descent = &mut *self.descent;
        while batch.len() < size && !descent.tree.node(ROOT).proved && self.progress.goes_on() {
            descent.begin();
            loop {
                let (need, mut moves) = (descent.select(random), Vec::new());
                let Some(mover) = descent.game.to_move(&descent.leaf).filter(|_| need != Need::Nothing) else {
                    note(self.record, &descent.game, &descent.leaf, descent.tree.line());
                    break;
                };
                if need == Need::Moves && guidance.has_prior && batch.collides(&descent.tree) {
                    return;
                }
                if need == Need::Moves || (guidance.is_joint() && descent.can_expand_early()) {
                    descent.game.nearby_moves(&descent.leaf, settings.radius, &mut moves);
                }
                if need != Need::Moves || guidance.has_prior {
                    batch.add(descent, mover, moves);
                    break;
                }
                let logits = if settings.selection == Selection::Puct { moves.len() } else { 0 };
                descent.expand(&moves, &mut vec![0.0; logits]);
            }
            self.progress.count(descent);
        }
    }
}
