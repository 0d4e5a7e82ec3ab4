//! How a search varies its plans: a goal is a pair of colours to gather, by their ranks in number of tiles.

use std::cmp::Reverse;

use super::board::{COLOURS, Group, scrambled};
use super::rules::points;
use super::{SameGame, State};
use crate::bits::ones;
use crate::game::{Action, Choice, Goal, Grid, Puzzle, Random, mix};
use crate::simd;
use crate::word::Word;

/// The goals to try, in turn. The commonest colour is often not the easiest to gather.
const GOALS: [Goal; 13] =
    [[0, 1], [1, 0], [0, 2], [2, 0], [0, 3], [1, 2], [0, 4], [1, 3], [2, 1], [3, 0], [1, 4], [2, 3], [4, 0]];
/// A region is a range of up to this share of the columns.
const WIDEST_REGION: f32 = 0.5;
/// A context tells apart numbers of tiles up to this, since the last few of a colour decide whether it can be cleared.
const FEW: u16 = 3;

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
        let [main, second] = GOALS[rank % GOALS.len()].map(|colour| colour % self.colours);
        [main, (second + usize::from(second == main)) % self.colours]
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

    /// A move's context is its group's columns and those beside them, the goal, and roughly how much of the main
    /// colour is left.
    fn choices(&self, state: &State<W, N>, choices: &mut Vec<Choice>) {
        simd::widest(
            #[inline(always)]
            || {
                // The keys of the columns, summed up to each one and up to the one before.
                let (mut through, mut before, mut sum) = ([0u64; N], [0; N], 0);
                for col in 0..N {
                    before[col] = sum;
                    sum = u64::wrapping_add(sum, state.board.column_key(col));
                    through[col] = sum;
                }
                let [main, second] = state.aim.unwrap_or_default().map(usize::from);
                let whole = (u64::from(state.counts[main] / 16) << 8 | (main << 4 | second) as u64) << 48;
                state.board.links().each_group(
                    #[inline(always)]
                    |group| {
                        let Group { size, col, height, columns: [first, last] } = group;
                        let had = state.counts[state.board.colour(col, height).unwrap_or(0)];
                        let left = had - size as u16;
                        let around = through[(last + 1).min(N - 1)].wrapping_sub(before[first.saturating_sub(1)]);
                        let own = u64::from(left.min(FEW)) << 16 | u64::from(height) << 8 | (col - first) as u64;
                        let column = through[col].wrapping_sub(before[col]);
                        choices.push(Choice {
                            action: self.action(group),
                            progress: had / 2 - left / 2,
                            points: points(size),
                            context: scrambled(around.wrapping_add(column << 1) ^ whole ^ own),
                        });
                    },
                );
            },
        );
    }

    fn move_labels(&self, state: &State<W, N>, action: Action, labels: &mut [Action]) {
        simd::widest(
            #[inline(always)]
            || {
                let ((col, height), mut group) = (self.place(action.into()), [W::ZERO; N]);
                let [first, last] = state.board.links().flood(col, height, &mut group).columns;
                let (Grid { rows, cols }, filled, mut to) = (self.grid, state.board.filled(), first);
                let cell = |col: usize, height: usize| (rows - 1 - height) * cols + col;
                for from in first..cols {
                    if from > last && from == to {
                        break;
                    }
                    let staying = (filled[from] & !group[from]).wide();
                    for (fallen, height) in ones(staying).enumerate() {
                        labels[cell(to, fallen)] = labels[cell(from, height)];
                    }
                    to += usize::from(staying != 0);
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::samegame::Scoring;

    fn assert_choices_are_the_moves<W: Word, const N: usize>(game: &SameGame<W, N>) {
        let (mut random, mut moves) = (Random::new(2), Vec::new());
        for _ in 0..5 {
            let mut state = game.start(&mut random);
            while game.to_move(&state).is_some() {
                let mut choices = Vec::new();
                game.choices(&state, &mut choices);
                game.moves(&state, &mut moves);
                choices.sort_by_key(|choice| choice.action);
                assert!(choices.iter().map(|choice| &choice.action).eq(&moves));
                for Choice { action, progress, points, .. } in choices {
                    let mut next = state.clone();
                    game.play(&mut next, action);
                    assert_eq!(points, next.points - state.points);
                    assert_eq!(game.remaining(&state), game.remaining(&next).map(|left| left + usize::from(progress)));
                }
                game.play(&mut state, random.pick(&moves));
            }
        }
    }

    #[test]
    fn choices_say_what_playing_the_moves_shows() {
        assert_choices_are_the_moves(&<SameGame>::new(16, 16, 3, Scoring::Plain).unwrap());
        assert_choices_are_the_moves(&crate::samegame::LargeSameGame::new(18, 7, 4, Scoring::Plain).unwrap());
    }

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
