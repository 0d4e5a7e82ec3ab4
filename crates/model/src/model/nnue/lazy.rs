//! A guess at a net's whole output from its table alone, so that a selective search need not always ask the net.

/// The guess is seldom wrong by more than this many standard deviations.
const DEVIATIONS: f32 = 2.0;

/// The outputs of the table and of the net in one position, which is in this stage of the table.
pub(super) struct Sample {
    pub stage: usize,
    pub table: f32,
    pub net: f32,
}

/// Training fixes only the sum of the two outputs. So the net takes over a share of the table's, and in
/// each stage an offset.
pub(super) struct Guess {
    slope: f32,
    offsets: Vec<f32>,
    /// How far outside a window a guess must lie to be trusted.
    pub margin: f32,
}

impl Guess {
    /// By least squares: first the slope, and then the offsets.
    pub fn fit(samples: &[Sample], stages: usize) -> Self {
        let total = |term: &dyn Fn(&Sample) -> f32| samples.iter().map(term).sum::<f32>();
        let share = total(&|one| one.table * one.net) / total(&|one| one.table * one.table).max(f32::MIN_POSITIVE);
        let offset = |stage: usize| {
            let weight = |one: &Sample| f32::from(one.stage == stage);
            total(&|one| weight(one) * (one.net - share * one.table)) / total(&weight).max(1.0)
        };
        let guess = Self { slope: 1.0 + share, offsets: (0..stages).map(offset).collect(), margin: 0.0 };
        let squares = total(&|one| (guess.of(one.stage, one.table) - one.table - one.net).powi(2));
        Self { margin: DEVIATIONS * (squares / samples.len().max(1) as f32).sqrt(), ..guess }
    }

    #[inline(always)]
    pub fn of(&self, stage: usize, table: f32) -> f32 {
        self.slope * table + self.offsets[stage]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Random, Value};
    use crate::games::othello::Othello;
    use crate::model::Model;

    #[test]
    fn a_lazy_value_seldom_claims_more_than_the_true_one() {
        let (game, mut random, mut moves) = (<Othello>::new(8, 8).unwrap(), Random::new(9), Vec::new());
        let mut guide = Model::open(&game, "learned").unwrap().guide(&game).unwrap();
        let (mut state, mut lazy, mut overstated) = (game.start(&mut random), 0, 0);
        for _ in 0..2000 {
            if game.to_move(&state).is_none() {
                state = game.start(&mut random);
            }
            let (near, full) = (guide.try_value_near(&state, Value(0.0), Value(0.0)), guide.try_value(&state));
            let (near, full) = (near.unwrap().0, full.unwrap().0);
            lazy += usize::from(near != full);
            overstated += usize::from(near != full && near * (near - full) > 0.0);
            game.moves(&state, &mut moves);
            game.play(&mut state, random.pick(&moves));
        }
        assert!(lazy > 500 && overstated < lazy / 10, "{overstated} of {lazy}");
    }

    #[test]
    fn it_finds_a_known_share_offsets_and_noise() {
        let sample = |at: usize| {
            let [table, noise] = [[-8.0, 8.0][at % 2], [-0.5, 0.5][at / 2 % 2]];
            Sample { stage: at / 4, table, net: 0.25 * table + [-3.0, 1.0][at / 4] + noise }
        };
        let guess = Guess::fit(&(0..8).map(sample).collect::<Vec<_>>(), 3);
        assert_eq!([0, 1, 2].map(|stage| guess.of(stage, 4.0)), [2.0, 6.0, 5.0]);
        assert_eq!(guess.margin, 0.5 * DEVIATIONS);
    }
}
