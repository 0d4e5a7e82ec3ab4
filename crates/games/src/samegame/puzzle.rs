//! How a search varies its plans: a goal is a pair of colours to gather, by their ranks in number of tiles.

use std::cmp::Reverse;

use super::board::COLOURS;
use super::{SameGame, State};
use crate::bits::ones;
use crate::game::{Action, Goal, Puzzle, Random, mix};
use crate::word::Word;

/// The first goals to try.
const GOALS: [Goal; 8] = [[0, 1], [1, 0], [0, 2], [2, 0], [0, 3], [1, 2], [0, 4], [1, 3]];
/// A region is a range of up to this share of the columns.
const WIDEST_REGION: f32 = 0.67;

impl<W, const N: usize> State<W, N> {
    /// The counts by which a model ranks the colours. The one aimed at counts half as much again, so it
    /// stays first until it has been taken.
    #[inline(always)]
    pub(super) fn aimed_counts(&self) -> [u16; COLOURS] {
        let mut counts = self.counts;
        if let Some([main, _]) = self.aim {
            counts[usize::from(main)] += counts[usize::from(main)] / 2;
        }
        counts
    }
}

impl<W: Word, const N: usize> Puzzle<Self> for SameGame<W, N> {
    fn goal(&self, rank: usize) -> Goal {
        GOALS[rank % GOALS.len()].map(|colour| colour % self.colours)
    }

    fn similar_goal(&self, [main, _]: Goal, random: &mut Random) -> Goal {
        [main, (main + 1 + random.below(self.colours - 1)) % self.colours]
    }

    fn aim(&self, state: &mut State<W, N>, goal: Goal) {
        let mut colours: [u8; COLOURS] = std::array::from_fn(|colour| colour as u8);
        colours.sort_by_key(|&colour| Reverse(state.counts[usize::from(colour)]));
        state.aim = Some(goal.map(|rank| colours[rank]));
    }

    fn family(&self, state: &State<W, N>) -> u64 {
        mix(state.counts.iter().fold(0, |key: u64, &count| key.rotate_left(7) ^ u64::from(count)))
    }

    fn random_region(&self, random: &mut Random) -> Vec<bool> {
        let cols = self.grid.cols;
        let span = 1 + random.below((WIDEST_REGION * cols as f32) as usize);
        let end = 1 + random.below(cols + span - 1);
        (0..self.grid.cells()).map(|cell| (end.saturating_sub(span)..end).contains(&(cell % cols))).collect()
    }

    fn move_labels(&self, state: &State<W, N>, action: Action, labels: &mut [Action]) {
        let ((col, height), mut group) = (self.place(action.into()), [W::ZERO; N]);
        state.board.links().flood(col, height, &mut group);
        let (cell, mut to) = (|col: usize, height: usize| (self.grid.rows - 1 - height) * self.grid.cols + col, 0);
        for (from, filled) in state.board.filled().into_iter().enumerate().take(self.grid.cols) {
            let staying = (filled & !group[from]).wide();
            if from != to || group[from] != W::ZERO {
                for (fallen, height) in ones(staying).enumerate() {
                    labels[cell(to, fallen)] = labels[cell(from, height)];
                }
            }
            to += usize::from(staying != 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::samegame::Scoring;

    #[test]
    fn labels_stay_on_their_tiles() {
        let (game, mut random, mut moves) =
            (<SameGame>::new(6, 9, 3, Scoring::Plain).unwrap(), Random::new(1), Vec::new());
        let colours = |state: &State| game.position(state).replace('/', "").into_bytes();
        for _ in 0..20 {
            let mut state = game.start(&mut random);
            let (first, mut labels) = (colours(&state), (0..54).collect::<Vec<Action>>());
            while game.to_move(&state).is_some() {
                game.moves(&state, &mut moves);
                let action = random.pick(&moves);
                game.move_labels(&state, action, &mut labels);
                game.play(&mut state, action);
                let mut tiles = colours(&state).into_iter().zip(&labels).filter(|&(colour, _)| colour != b'-');
                assert!(tiles.all(|(colour, &label)| first[usize::from(label)] == colour));
            }
        }
    }
}
