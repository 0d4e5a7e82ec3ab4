//! Gumbel root selection with sequential halving (Danihelka and others, 2022): a tree search that
//! improves on its prior even with few simulations.

mod stepwise;

pub(crate) use stepwise::StepwiseGumbel;

use super::mcts::{Growth, Mcts, ROOT, Selection, Tree};
use super::{banked, softmax};
use crate::game::{Action, Evaluator, Game, Policy, Random};

/// The most root moves that get a simulation.
const CONSIDERED: usize = 16;
/// Values, scaled to [0, 1], add `(VISIT_OFFSET + most visits) * VALUE_WEIGHT` to the logits.
const VISIT_OFFSET: f32 = 50.0;
const VALUE_WEIGHT: f32 = 0.1;
/// Below the root, moves are chosen by PUCT with this constant.
const EXPLORATION: f32 = 1.5;
/// Values closer than this are not stretched over the whole scale.
const NARROWEST_RANGE: f32 = 0.05;

pub(crate) struct Gumbel<G: Game> {
    mcts: Mcts<G>,
    root: Root,
    moves: Vec<Action>,
}

/// The root's moves, in the order of their noisy logits.
#[derive(Default)]
struct Root {
    moves: Vec<RootMove>,
    /// The ranks of those still in the running.
    running: Vec<usize>,
    numbers: Vec<f32>,
    /// The evaluator's own outcome for the root.
    estimate: f32,
}

#[derive(Clone, Copy)]
struct RootMove {
    action: Action,
    prior: f32,
    logit: f32,
    noise: f32,
    /// The search's outcome, or a stand-in for an untried move.
    outcome: f32,
    /// What that adds to the logit.
    bonus: f32,
}

impl<G: Game> Gumbel<G> {
    pub fn new(game: G, evaluator: Box<dyn Evaluator<G>>, policy: Box<dyn Policy<G>>, radius: usize) -> Self {
        let growth = Growth { selection: Selection::Puct, exploration: EXPLORATION, radius, cap: Growth::CAP };
        Self { mcts: Mcts::new(game, Some(evaluator), Some(policy), growth), root: Root::default(), moves: Vec::new() }
    }

    /// Searches an unfinished position with `sims` simulations, and at least one. Returns the move
    /// to play, drawn with the search's own noise, and the mover's expected result or points to come.
    /// Replaces the contents of `improved` with each legal move within the radius and its probability.
    pub fn search(
        &mut self,
        state: &G::State,
        sims: usize,
        random: &mut Random,
        improved: &mut Vec<(Action, f32)>,
    ) -> (Action, f32) {
        let Self { mcts, root, moves } = self;
        let mover = mcts.walk.game.to_move(state).expect("the position is unfinished");
        mcts.forget();
        mcts.walk.plant(state);
        mcts.walk.begin();
        root.estimate = mcts.estimate(mover, random);
        mcts.walk.game.nearby_moves(state, mcts.growth.radius, moves);
        mcts.playouts.logits(state, moves, &mut root.numbers);
        let mut left = sims.max(1);
        root.draw(moves, left, random);
        mcts.walk.list_root(root.moves.iter().map(|next| (next.action, next.prior)));
        while left > 0 {
            let rounds = root.running.len().next_power_of_two().ilog2().max(1) as usize;
            let count = (left / rounds / root.running.len()).max(1) * root.running.len();
            for &rank in root.running.iter().cycle().take(count.min(left)) {
                mcts.walk.begin_through(rank, random);
                mcts.simulate(random);
            }
            left = left.saturating_sub(count);
            root.halve(mcts.tree());
        }
        let (action, outcome) = root.conclude(mcts.tree(), improved);
        (action, outcome - banked(&mcts.walk.game, state))
    }
}

impl Root {
    /// Samples the moves to consider, without replacement, from the logits in `numbers`.
    fn draw(&mut self, moves: &[Action], sims: usize, random: &mut Random) {
        softmax(&mut self.numbers);
        self.moves.clear();
        self.moves.extend(moves.iter().zip(&self.numbers).map(|(&action, &prior)| {
            let (logit, noise) = (prior.max(f32::MIN_POSITIVE).ln(), -(-random.unit().ln()).ln());
            RootMove { action, prior, logit, noise, outcome: 0.0, bonus: 0.0 }
        }));
        self.moves.sort_unstable_by(|a, b| (b.logit + b.noise).total_cmp(&(a.logit + a.noise)));
        self.running.clear();
        self.running.extend(0..moves.len().min(CONSIDERED).min(sims));
    }

    /// Values every move, and keeps the better half of those in the running, best first.
    fn halve(&mut self, tree: &Tree) {
        let tried = || tree.children(ROOT).map(|child| tree.node(child));
        let (mut visits, mut most, mut weight, mut weighted) = (0.0, 0.0, 0.0, 0.0);
        for node in tried() {
            let prior = f64::from(node.prior.max(f32::MIN_POSITIVE));
            (visits, most) = (visits + node.visits as f32, f32::max(most, node.visits as f32));
            (weight, weighted) = (weight + prior, weighted + prior * f64::from(node.mean));
        }
        let untried = (self.estimate + visits * (weighted / weight) as f32) / (1.0 + visits);
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        for (next, outcome) in
            self.moves.iter_mut().zip(tried().map(|node| node.mean).chain(std::iter::repeat(untried)))
        {
            (next.outcome, low, high) = (outcome, low.min(outcome), high.max(outcome));
        }
        let scale = (VISIT_OFFSET + most) * VALUE_WEIGHT / (high - low).max(NARROWEST_RANGE);
        self.moves.iter_mut().for_each(|next| next.bonus = (next.outcome - low) * scale);
        let merit = |rank: usize| self.moves[rank].logit + self.moves[rank].noise + self.moves[rank].bonus;
        self.running.sort_unstable_by(|&a, &b| merit(b).total_cmp(&merit(a)));
        self.running.truncate(self.running.len().div_ceil(2).max(2));
    }

    fn conclude(&mut self, tree: &Tree, improved: &mut Vec<(Action, f32)>) -> (Action, f32) {
        self.numbers.clear();
        self.numbers.extend(self.moves.iter().map(|next| next.logit + next.bonus));
        softmax(&mut self.numbers);
        improved.clear();
        improved.extend(self.moves.iter().zip(&self.numbers).map(|(next, &share)| (next.action, share)));
        improved.sort_unstable_by_key(|&(action, _)| action);
        if tree.node(ROOT).proved {
            return (tree.node(tree.ranking(ROOT)[0]).action, tree.node(ROOT).mean);
        }
        let outcome = self.moves.iter().zip(&self.numbers).map(|(next, share)| next.outcome * share).sum();
        (self.moves[self.running[0]].action, outcome)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::nim::{Last, Nim, State};

    struct Uniform;

    impl Policy<Nim> for Uniform {
        fn logits(&mut self, _: &State, moves: &[Action], logits: &mut Vec<f32>) {
            *logits = vec![0.0; moves.len()];
        }
    }

    #[test]
    fn a_true_value_moves_a_uniform_prior_to_the_only_winning_move() {
        let game = Nim::new(&[3, 4, 5], Last::Wins).unwrap();
        let mut gumbel = Gumbel::new(game.clone(), game.heuristic("handcrafted").unwrap(), Box::new(Uniform), 0);
        let (mut random, mut improved) = (Random::new(1), Vec::new());
        let state = game.start(&mut random);
        let winning = game.parse_move(&state, "a2").unwrap();
        for sims in [12, 16, 33] {
            let (_, value) = gumbel.search(&state, sims, &mut random, &mut improved);
            assert_eq!(gumbel.mcts.tree().node(ROOT).visits as usize, sims);
            assert_eq!(improved.len(), 12);
            assert!((improved.iter().map(|&(_, share)| share).sum::<f32>() - 1.0).abs() < 1e-5);
            // Further simulations flatter a losing move until they find its refutation.
            let least = if sims == 12 { 0.9 } else { 1.0 / 3.0 };
            let &(best, share) = improved.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            assert!(best == winning && share > least && value > 0.0, "{improved:?}, {value}");
        }
    }
}
