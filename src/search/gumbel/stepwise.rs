//! The same search, paused at each position that needs the model. A caller that plays many games
//! gathers one position from each, and evaluates them together.

use super::{EXPLORATION, Root};
use crate::game::{Action, Game, Random};
use crate::search::mcts::{Growth, Mcts, Need, Selection};
use crate::search::{banked, softmax};

/// Out of reach, so that a descent ends only at a new position. The simulations bound the tree.
const NO_CAP: usize = usize::MAX >> 4;

pub(crate) struct StepwiseGumbel<G: Game> {
    mcts: Mcts<G>,
    root: Root,
    /// The simulations that are not yet scheduled.
    left: usize,
    /// The ranks of the root's moves to simulate before the next halving, last first.
    scheduled: Vec<usize>,
    /// Whether the position that waits is the root.
    at_root: bool,
}

impl<G: Game> StepwiseGumbel<G> {
    pub fn new(game: G) -> Self {
        let growth = Growth { selection: Selection::Puct, exploration: EXPLORATION, radius: 0, cap: NO_CAP };
        let mcts = Mcts::new(game, None, None, growth);
        Self { mcts, root: Root::default(), left: 0, scheduled: Vec::new(), at_root: true }
    }

    /// Starts to search an unfinished position, which is the first to wait for an answer.
    pub fn start(&mut self, state: &G::State, sims: usize) {
        self.mcts.walk.plant(state);
        self.mcts.walk.begin();
        (self.left, self.at_root) = (sims.max(1), true);
    }

    /// The unfinished position that waits for an answer.
    pub fn waiting(&self) -> &G::State {
        &self.mcts.walk.leaf
    }

    /// Takes the waiting position's expected result or points to come, for its mover, and the moves
    /// to try there with their logits, which it overwrites. Returns whether another position waits.
    pub fn answer(&mut self, estimate: f32, moves: &[Action], logits: &mut Vec<f32>, random: &mut Random) -> bool {
        let walk = &mut self.mcts.walk;
        let outcome = banked(&walk.game, &walk.leaf) + estimate;
        if std::mem::take(&mut self.at_root) {
            self.root.estimate = outcome;
            self.root.numbers.clone_from(logits);
            self.root.draw(moves, self.left, random);
            walk.list_root(self.root.moves.iter().map(|next| (next.action, next.prior)));
            self.schedule();
        } else {
            softmax(logits);
            walk.expand(moves, logits, random);
            walk.back_up(outcome, walk.game.to_move(&walk.leaf).expect("a waiting position is unfinished"));
        }
        self.descend(random)
    }

    /// Once no position waits: what [`Gumbel::search`](super::Gumbel::search) returns.
    pub fn conclude(&mut self, improved: &mut Vec<(Action, f32)>) -> (Action, f32) {
        let (action, outcome) = self.root.conclude(self.mcts.tree(), improved);
        (action, outcome - banked(&self.mcts.walk.game, &self.mcts.walk.root))
    }

    fn schedule(&mut self) {
        let running = &self.root.running;
        let rounds = running.len().next_power_of_two().ilog2().max(1) as usize;
        let count = ((self.left / rounds / running.len()).max(1) * running.len()).min(self.left);
        self.scheduled.extend(running.iter().cycle().take(count));
        self.scheduled.reverse();
        self.left -= count;
    }

    fn descend(&mut self, random: &mut Random) -> bool {
        loop {
            while let Some(rank) = self.scheduled.pop() {
                self.mcts.walk.begin_through(rank, random);
                // Every position gets its moves with its value, so none is asked about twice.
                if self.mcts.walk.select(random) != Need::Nothing {
                    return true;
                }
            }
            self.root.halve(self.mcts.tree());
            if self.left == 0 {
                return false;
            }
            self.schedule();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Evaluator, Policy, Unit, Value};
    use crate::games::othello::Othello;
    use crate::search::Gumbel;

    /// Arbitrary opinions that depend only on the position, and have no ties to break at random.
    struct Whim<G>(G);

    impl<G: Game> Evaluator<G> for Whim<G> {
        fn value(&mut self, state: &G::State) -> Value {
            Value(Random::new(self.0.key(state)).unit() - 0.5)
        }

        fn unit(&self) -> Unit {
            Unit::Result
        }
    }

    impl<G: Game> Policy<G> for Whim<G> {
        fn logits(&mut self, state: &G::State, moves: &[Action], logits: &mut Vec<f32>) {
            let mut random = Random::new(!self.0.key(state));
            *logits = moves.iter().map(|_| 3.0 * random.unit()).collect();
        }
    }

    #[test]
    fn pausing_changes_nothing() {
        let game = Othello::<u64>::new(6, 6).unwrap();
        let whim = || Box::new(Whim(game.clone()));
        let (mut whole, mut stepwise) =
            (Gumbel::new(game.clone(), whim(), whim(), 0), StepwiseGumbel::new(game.clone()));
        let (mut expected, mut improved, mut moves, mut logits) = Default::default();
        for sims in [1, 2, 7, 32, 150] {
            let mut state = game.start(&mut Random::new(1));
            while game.to_move(&state).is_some() {
                let mut random = Random::new(game.key(&state));
                let choice = whole.search(&state, sims, &mut random.clone(), &mut expected);
                stepwise.start(&state, sims);
                loop {
                    let leaf = *stepwise.waiting();
                    game.moves(&leaf, &mut moves);
                    whim().logits(&leaf, &moves, &mut logits);
                    if !stepwise.answer(whim().value(&leaf).0, &moves, &mut logits, &mut random) {
                        break;
                    }
                }
                assert_eq!((stepwise.conclude(&mut improved), &improved), (choice, &expected));
                game.play(&mut state, choice.0);
            }
        }
    }
}
