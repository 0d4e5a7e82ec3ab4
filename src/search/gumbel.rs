//! Gumbel root selection with sequential halving (Danihelka and others, 2022): a tree search that
//! improves on its prior even with few simulations.
//!
//! A search pauses at each leaf, so that the leaves of many searches go to the guide in one batch.

use super::mcts::{Descent, Need, ROOT, Tree, TreeSettings};
use super::{points_so_far, softmax};
use crate::game::{Action, Game, Guide, Query, Random};
use crate::{Result, Stop};

/// The most root moves that get a simulation.
const CONSIDERED: usize = 16;
/// Values, scaled to [0, 1], add `(VISIT_OFFSET + most visits) * VALUE_WEIGHT` to the logits.
const VISIT_OFFSET: f32 = 50.0;
const VALUE_WEIGHT: f32 = 0.1;
/// Values closer than this are not stretched over the whole scale.
const NARROWEST_RANGE: f32 = 0.05;

pub(crate) struct Gumbel<G: Game> {
    descent: Descent<G>,
    radius: usize,
    root: Root,
    /// The simulations that are not yet scheduled.
    left: usize,
    /// The ranks of the root's moves to simulate before the next halving, last first.
    scheduled: Vec<usize>,
    /// Whether the descent's leaf waits for the guide. Otherwise the search is over.
    waiting: bool,
    /// The leaf's moves, if its prior is wanted too, and the guide's logits for them.
    moves: Vec<Action>,
    logits: Vec<f32>,
    random: Random,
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
    pub fn new(game: G, radius: usize) -> Self {
        let settings = TreeSettings { radius, ..TreeSettings::default() };
        let (root, scheduled, moves, logits) = Default::default();
        Self {
            descent: Descent::new(game, settings),
            radius,
            root,
            left: 0,
            scheduled,
            waiting: false,
            moves,
            logits,
            random: Random::new(0),
        }
    }

    /// Sets up a search of an unfinished position with `sims` simulations, and at least one.
    pub fn start(&mut self, state: &G::State, sims: usize, random: &Random) {
        self.descent.set_root(state);
        self.descent.begin();
        self.descent.game.nearby_moves(state, self.radius, &mut self.moves);
        self.scheduled.clear();
        (self.left, self.waiting, self.random) = (sims.max(1), true, random.clone());
    }

    /// Runs searches that have been started to their ends. None depends on which others run with it.
    pub fn run(searches: &mut [Self], guide: &mut dyn Guide<G>, stop: &Stop) -> Result<()> {
        let mut values = Vec::new();
        while searches.iter().any(|search| search.waiting) {
            stop.check()?;
            let waiting = searches.iter_mut().filter(|search| search.waiting);
            let mut batch: Vec<_> =
                waiting.map(|search| Query::new(&search.descent.leaf, &search.moves, &mut search.logits)).collect();
            guide.evaluate(&mut batch)?;
            values.extend(batch.iter().map(|query| guide.unit().expected_result(query.value)));
            for (search, value) in searches.iter_mut().filter(|search| search.waiting).zip(values.drain(..)) {
                search.answer(value);
                search.waiting = search.descend(guide)?;
            }
        }
        Ok(())
    }

    /// After [`run`](Self::run): the move to play, drawn with the search's own noise, and the mover's
    /// expected result or points to come. Replaces the contents of `improved` with each legal move
    /// within the radius and its probability, and `random` with the generator as the search left it.
    pub fn conclude(&mut self, improved: &mut Vec<(Action, f32)>, random: &mut Random) -> (Action, f32) {
        let (action, outcome) = self.root.conclude(&self.descent.tree, improved);
        random.clone_from(&self.random);
        (action, outcome - points_so_far(&self.descent.game, &self.descent.root))
    }

    /// Takes the waiting leaf's expected result or points to come, for its mover.
    fn answer(&mut self, estimate: f32) {
        let Self { descent, root, moves, logits, .. } = self;
        let outcome = points_so_far(&descent.game, &descent.leaf) + estimate;
        if descent.tree.listed(ROOT).next().is_none() {
            root.estimate = outcome;
            root.numbers.clone_from(logits);
            root.draw(moves, self.left, &mut self.random);
            descent.list_root(root.moves.iter().map(|next| (next.action, next.prior)));
            return self.schedule();
        }
        if !moves.is_empty() {
            descent.expand(moves, logits);
        }
        descent.back_up(outcome, descent.game.to_move(&descent.leaf).expect("a waiting leaf is unfinished"));
    }

    /// Shares the next phase's simulations evenly among the moves that are still in the running.
    fn schedule(&mut self) {
        let running = &self.root.running;
        let phases = running.len().next_power_of_two().ilog2().max(1) as usize;
        let count = ((self.left / phases / running.len()).max(1) * running.len()).min(self.left);
        self.scheduled.extend(running.iter().cycle().take(count));
        self.scheduled.reverse();
        self.left -= count;
    }

    /// Simulates until a leaf needs its value, and says whether one does.
    fn descend(&mut self, guide: &mut dyn Guide<G>) -> Result<bool> {
        loop {
            let Self { descent, moves, logits, random, .. } = self;
            while let Some(rank) = self.scheduled.pop() {
                descent.begin_through(rank, random);
                let mut need = descent.select(random);
                while need == Need::Moves {
                    descent.game.nearby_moves(&descent.leaf, self.radius, moves);
                    guide.try_logits(&descent.leaf, moves, logits)?;
                    descent.expand(moves, logits);
                    need = descent.select(random);
                }
                if need != Need::Nothing {
                    moves.clear();
                    if guide.is_joint() && descent.can_expand_early() {
                        descent.game.nearby_moves(&descent.leaf, self.radius, moves);
                    }
                    return Ok(true);
                }
            }
            self.root.halve(&descent.tree);
            if self.left == 0 {
                return Ok(false);
            }
            self.schedule();
        }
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
        let priority = |rank: usize| self.moves[rank].logit + self.moves[rank].noise + self.moves[rank].bonus;
        self.running.sort_unstable_by(|&a, &b| priority(b).total_cmp(&priority(a)));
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
    use crate::game::{Unit, Value};
    use crate::games::nim::{Last, Nim};
    use crate::games::othello::Othello;

    /// Arbitrary opinions that depend only on the position.
    struct Hashed<G> {
        game: G,
        joint: bool,
    }

    impl<G: Game> Guide<G> for Hashed<G> {
        fn unit(&self) -> Unit {
            Unit::Result
        }

        fn is_joint(&self) -> bool {
            self.joint
        }

        fn evaluate(&mut self, batch: &mut [Query<'_, G>]) -> Result<()> {
            for query in batch {
                let mut random = Random::new(self.game.key(query.state));
                query.value = Value(random.unit() - 0.5);
                *query.logits = query.moves.iter().map(|_| 3.0 * random.unit()).collect();
            }
            Ok(())
        }
    }

    type Conclusion = ((Action, f32), Vec<(Action, f32)>, u32);

    fn search<G: Game>(
        game: &G,
        guide: &mut dyn Guide<G>,
        states: &[G::State],
        sims: usize,
        seed: u64,
    ) -> Vec<Conclusion> {
        let mut searches: Vec<_> = states.iter().map(|_| Gumbel::new(game.clone(), 0)).collect();
        searches.iter_mut().zip(states).for_each(|(search, state)| search.start(state, sims, &Random::new(seed)));
        Gumbel::run(&mut searches, guide, &Stop::new()).unwrap();
        let conclude = |mut search: Gumbel<G>| {
            let mut improved = Vec::new();
            (search.conclude(&mut improved, &mut Random::new(0)), improved, search.descent.tree.node(ROOT).visits)
        };
        searches.into_iter().map(conclude).collect()
    }

    #[test]
    fn neither_batches_nor_early_priors_change_a_search() {
        let (game, mut random, mut moves) = (Othello::<u64>::new(6, 6).unwrap(), Random::new(1), Vec::new());
        let (mut state, mut states) = (game.start(&mut random), Vec::new());
        while game.to_move(&state).is_some() {
            states.push(state);
            game.moves(&state, &mut moves);
            game.play(&mut state, random.pick(&moves));
        }
        let [mut joint, mut apart] = [true, false].map(|joint| Hashed { game: game.clone(), joint });
        for sims in [1, 2, 7, 32, 150] {
            let alone: Vec<_> = states.iter().flat_map(|&state| search(&game, &mut apart, &[state], sims, 1)).collect();
            assert_eq!(search(&game, &mut joint, &states, sims, 1), alone);
        }
    }

    #[test]
    fn a_true_value_moves_a_uniform_prior_to_the_only_winning_move() {
        let game = Nim::new(&[3, 4, 5], Last::Wins).unwrap();
        let mut guide = game.heuristic("handcrafted").unwrap().into_guide();
        let state = game.start(&mut Random::new(1));
        let winning = game.parse_move(&state, "a2").unwrap();
        let mut share = |sims: usize, seed: u64| {
            let ((action, value), improved, visits) = search(&game, &mut *guide, &[state], sims, seed).remove(0);
            assert!(visits as usize == sims && improved.len() == 12);
            assert!((improved.iter().map(|&(_, share)| share).sum::<f32>() - 1.0).abs() < 1e-5);
            (action, improved.iter().find(|&&(action, _)| action == winning).unwrap().1, value)
        };

        for seed in 0..5 {
            // One visit each gives the true values, and so the paper's softmax with a bonus of (50 + 1) × 0.1.
            let expected = 5.1f32.exp() / (5.1f32.exp() + 11.0);
            let (_, once, value) = share(12, seed);
            assert!((once - expected).abs() < 1e-4 && (value - (2.0 * expected - 1.0)).abs() < 1e-4, "{once}, {value}");
            // In between, means are taken over replies that are mostly blunders, and the share can fall to
            // nothing. In the end the proofs settle it.
            assert_eq!(share(10_000, seed), (winning, 1.0, 1.0));
        }
    }
}
