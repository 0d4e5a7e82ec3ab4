//! A net as an evaluator and as a prior.
//!
//! One pass gives both, but a tree search asks for a position's prior long after its value. So the
//! two share a table of the latest passes.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Net, Scratch};
use crate::game::{Action, Evaluator, Game, Policy, Unit, Value, mix};
use crate::model::Guides;

/// The table holds about this many logits, in 4 MB.
const REMEMBERED_LOGITS: usize = 1 << 20;
const MOST_SLOTS: usize = 1 << 14;

/// An evaluator and a prior for one thread. `net` must fit `game`.
pub(crate) fn guides<G: Game>(game: &G, net: &Arc<Net>, unit: Unit) -> Guides<G> {
    let slots = (REMEMBERED_LOGITS / net.shape.actions).min(MOST_SLOTS);
    let passes = Arc::new(Mutex::new(Passes {
        game: game.clone(),
        net: net.clone(),
        scratch: Scratch::new(&net.shape),
        observation: vec![0.0; net.shape.inputs()],
        keys: vec![0; slots],
        outputs: vec![0.0; slots * (net.shape.actions + 1)],
    }));
    (Box::new(Guide { passes: passes.clone(), unit }), Box::new(Guide { passes, unit }))
}

struct Passes<G: Game> {
    game: G,
    net: Arc<Net>,
    scratch: Scratch,
    observation: Vec<f32>,
    /// The position in each slot. Keys are odd, so zero marks an empty one.
    keys: Vec<u64>,
    /// For each slot, the value and then every action's logit.
    outputs: Vec<f32>,
}

impl<G: Game> Passes<G> {
    fn outputs(&mut self, state: &G::State) -> &[f32] {
        let key = mix(self.game.key(state)) | 1;
        let (slot, width) = ((key >> 32) as usize % self.keys.len(), self.net.shape.actions + 1);
        let outputs = &mut self.outputs[slot * width..][..width];
        if std::mem::replace(&mut self.keys[slot], key) != key {
            self.game.observe(state, &mut self.observation);
            outputs[0] = self.net.value(self.net.forward(&self.observation, &mut outputs[1..], &mut self.scratch)).0;
            // Huge weights from outside can overflow, and searches count on finite numbers.
            outputs.iter_mut().for_each(|output| *output = if output.is_finite() { *output } else { 0.0 });
        }
        outputs
    }
}

struct Guide<G: Game> {
    /// Only one thread at a time has both ends, so the lock is never waited for.
    passes: Arc<Mutex<Passes<G>>>,
    unit: Unit,
}

impl<G: Game> Evaluator<G> for Guide<G> {
    fn value(&mut self, state: &G::State) -> Value {
        Value(self.passes.lock().unwrap_or_else(PoisonError::into_inner).outputs(state)[0])
    }

    fn unit(&self) -> Unit {
        self.unit
    }
}

impl<G: Game> Policy<G> for Guide<G> {
    fn logits(&mut self, state: &G::State, moves: &[Action], logits: &mut Vec<f32>) {
        let mut passes = self.passes.lock().unwrap_or_else(PoisonError::into_inner);
        let all = &passes.outputs(state)[1..];
        logits.clear();
        logits.extend(moves.iter().map(|&action| all[usize::from(action)]));
    }
}
