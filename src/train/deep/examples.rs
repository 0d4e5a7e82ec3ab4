//! Positions with their targets, as a net takes them: packed for keeping, and spread out for use.

use crate::Result;
use crate::bits::ones;
use crate::game::{Action, Symmetry};
use crate::train::state::{Saver, State, unfit};

/// The positions of some games.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Examples {
    /// The numbers in an observation.
    inputs: usize,
    actions: usize,
    pub games: u64,
    /// For each position, the bits of its observation and then those of its legal actions.
    bits: Vec<u64>,
    /// The mover's expected result, or points to come.
    pub(super) values: Vec<f32>,
    /// Where each position's part of `moves` ends.
    ends: Vec<usize>,
    /// The moves that the search considered, with probabilities that add up to 1.
    moves: Vec<(Action, f32)>,
}

/// Examples as dense arrays, a row for each.
#[derive(Default)]
pub(crate) struct Batch {
    /// `[n, planes, rows, cols]`.
    pub observations: Vec<f32>,
    /// `[n, actions]`.
    pub masks: Vec<bool>,
    /// `[n, actions]`.
    pub policies: Vec<f32>,
    /// `[n]`.
    pub values: Vec<f32>,
}

impl Examples {
    pub fn new(inputs: usize, actions: usize) -> Self {
        Self { inputs, actions, games: 0, bits: Vec::new(), values: Vec::new(), ends: Vec::new(), moves: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    fn words(&self) -> usize {
        (self.inputs + self.actions).div_ceil(64)
    }

    /// Adds a position. Its value is zero until its game ends.
    pub(super) fn push(&mut self, observation: &[f32], legal: impl Iterator<Item = Action>, policy: &[(Action, f32)]) {
        let start = self.bits.len();
        self.bits.resize(start + self.words(), 0);
        let set = (0..self.inputs).filter(|&input| observation[input] != 0.0);
        for bit in set.chain(legal.map(|action| self.inputs + usize::from(action))) {
            self.bits[start + bit / 64] |= 1 << (bit % 64);
        }
        self.moves.extend(policy);
        self.ends.push(self.moves.len());
        self.values.push(0.0);
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.games += other.games;
        self.bits.extend(&other.bits);
        self.values.extend(&other.values);
        self.ends.extend(other.ends.iter().map(|end| self.moves.len() + end));
        self.moves.extend(&other.moves);
    }

    /// Adds to `batch` the image of a position, and of its legal actions and policy with it.
    pub fn spread(&self, index: usize, symmetry: &Symmetry, batch: &mut Batch) {
        let (row, cells) = (batch.values.len(), symmetry.cells.len());
        batch.values.push(self.values[index]);
        batch.observations.resize((row + 1) * self.inputs, 0.0);
        batch.masks.resize((row + 1) * self.actions, false);
        batch.policies.resize((row + 1) * self.actions, 0.0);
        let image = |action: usize| row * self.actions + usize::from(symmetry.actions[action]);
        let words = self.bits[index * self.words()..][..self.words()].iter().enumerate();
        for bit in words.flat_map(|(at, &word)| ones(word).map(move |bit| at * 64 + bit)) {
            if bit < self.inputs {
                let place = symmetry.planes[bit / cells] * cells + symmetry.cells[bit % cells];
                batch.observations[row * self.inputs + place] = 1.0;
            } else {
                batch.masks[image(bit - self.inputs)] = true;
            }
        }
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        for &(action, probability) in &self.moves[start..self.ends[index]] {
            batch.policies[image(action.into())] = probability;
        }
    }

    pub(super) fn save(&self, name: &str, state: &mut Saver<'_>) {
        state.put(&format!("{name}.bits"), self.bits.iter().copied());
        state.put(&format!("{name}.values"), self.values.iter().copied());
        state.put(&format!("{name}.ends"), self.ends.iter().map(|&end| end as u64));
        state.put(&format!("{name}.actions"), self.moves.iter().map(|&(action, _)| action));
        state.put(&format!("{name}.probabilities"), self.moves.iter().map(|&(_, probability)| probability));
    }

    /// Fills examples that are empty.
    pub(super) fn restored(mut self, name: &str, state: &State) -> Result<Self> {
        let part = |part: &str| format!("{name}.{part}");
        self.values = state.get(&part("values"))?;
        self.bits = state.get_exactly(&part("bits"), self.len() * self.words())?;
        self.ends = state.get_exactly::<u64>(&part("ends"), self.len())?.into_iter().map(|end| end as usize).collect();
        let actions: Vec<Action> = state.get_exactly(&part("actions"), self.ends.last().copied().unwrap_or(0))?;
        let probabilities = state.get_exactly(&part("probabilities"), actions.len())?;
        self.moves = actions.into_iter().zip(probabilities).collect();
        let spare = (self.words() * 64 - self.inputs - self.actions) as u32;
        let fits = self.ends.is_sorted()
            && self.moves.iter().all(|&(action, _)| usize::from(action) < self.actions)
            && self.bits.chunks(self.words()).all(|words| words[words.len() - 1].leading_zeros() >= spare);
        if fits { Ok(self) } else { Err(unfit(name)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Random};
    use crate::games::othello::Othello;

    /// The truth is the game that is played with the images of the moves.
    #[test]
    fn targets_are_mirrored_with_the_board() {
        let game = Othello::<u64>::new(6, 6).unwrap();
        let (mut random, mut moves, mut observation) = (Random::new(3), Vec::new(), vec![0.0; 108]);
        let start = game.start(&mut random);
        for symmetry in game.symmetries() {
            let text: Vec<char> = game.position(&start).replace('/', "").chars().collect();
            let mut image = text.clone();
            (0..36).for_each(|cell| image[symmetry.cells[cell]] = text[cell]);
            let (mut state, mut twin) = (start, game.parse_position(&String::from_iter(image)).unwrap());
            let mut examples = Examples::new(108, 37);
            while game.to_move(&state).is_some() {
                game.moves(&state, &mut moves);
                game.observe(&state, &mut observation);
                let action = random.pick(&moves);
                examples.push(&observation, moves.iter().copied(), &[(action, 1.0)]);
                let (mut batch, mirrored) = (Batch::default(), symmetry.actions[usize::from(action)]);
                examples.spread(examples.len() - 1, &symmetry, &mut batch);

                game.moves(&twin, &mut moves);
                game.observe(&twin, &mut observation);
                assert_eq!(batch.observations, observation);
                assert_eq!(batch.masks, (0..37).map(|id| moves.contains(&id)).collect::<Vec<_>>());
                assert_eq!(batch.policies, (0..37).map(|id| f32::from(id == mirrored)).collect::<Vec<_>>());
                game.play(&mut state, action);
                game.play(&mut twin, mirrored);
            }
        }
    }
}
