//! `gather`, SameGame's strongest hand-written evaluation: bring one colour together, and keep the
//! others easy to remove. Its weights were tuned in beam searches on random 15×15 boards.

use super::cells::{Cells, Kernel, fastest};
use super::rules::{CLEARING_BONUS, points};
use super::tiles::Tiles;
use super::{SameGame, Scoring, State};
use crate::game::{Evaluator, Unit, Value};
use crate::word::Word;

/// The weights of the main colour, of the second, and of each other.
struct Weights {
    /// The share of its points as one group that a colour is hoped to give: on a full board, and on an empty one.
    hope: [f32; 2],
    /// The points lost for each of its pieces, each isolated tile, and each gap between its columns.
    piece: f32,
    isolated: f32,
    gap: f32,
}

const WEIGHTS: [Weights; 3] = [
    Weights { hope: [0.67, 0.67], piece: 21.0, isolated: -4.8, gap: 25.0 },
    Weights { hope: [0.0, -0.13], piece: 11.4, isolated: 31.0, gap: 19.0 },
    Weights { hope: [0.15, 0.23], piece: 26.6, isolated: 5.2, gap: 0.0 },
];
/// The points lost for a tile with none of its colour in its own column or the next ones, and for each column.
const STRANDED: f32 = 15.0;
const COLUMN: f32 = 32.0;
/// On an empty board, the losses but the last count this much more.
const LATE: f32 = 0.23;

pub(super) struct Gather<W, const N: usize>(pub SameGame<W, N>);

impl<W: Word, const N: usize> Evaluator<SameGame<W, N>> for Gather<W, N> {
    fn value(&mut self, state: &State<W, N>) -> Value {
        Value(fastest(Valuing(&self.0, state)))
    }

    fn unit(&self) -> Unit {
        Unit::Points
    }
}

struct Valuing<'a, W, const N: usize>(&'a SameGame<W, N>, &'a State<W, N>);

impl<W: Word, const N: usize> Kernel<W, N> for Valuing<'_, W, N> {
    type Output = f32;

    #[inline(always)]
    fn run<C: Cells<W, N>>(self, none: C) -> f32 {
        let Self(game, state) = self;
        let (tiles, counts) = (Tiles::of(none, &state.board), &state.counts[..game.colours]);
        let [main, second] = state.aim.map_or_else(|| commonest(counts), |aim| aim.map(usize::from));
        let late = 1.0 - f32::from(counts.iter().sum::<u16>()) / game.grid.cells() as f32;
        let (mut value, mut roles, mut near_kin, mut numbers) = (0.0, [none; 3], none, [0; 3]);
        for (colour, &count) in counts.iter().enumerate() {
            let (own, role) =
                (tiles.of_colour(colour), if colour == main { 0 } else { 2 - usize::from(colour == second) });
            let [early_hope, late_hope] = WEIGHTS[role].hope;
            value += (early_hope + late * (late_hope - early_hope)) * points(count.max(2).into()) as f32;
            near_kin = near_kin | (own & ((own & own.plus(none.with_each_column(!W::ZERO))) | own.beside()).spread());
            (roles[role], numbers[role]) = (roles[role] | own, numbers[role] + u32::from(count));
        }
        // Tiles, less links, plus squares of four links, is the number of pieces if none has a hole (Euler).
        let (isolated, squares) = (!tiles.grouped(), tiles.up & tiles.right & tiles.up.left());
        let mut lost = STRANDED * (tiles.filled & !near_kin).count() as f32;
        for ((own, number), weights) in roles.into_iter().zip(numbers).zip(&WEIGHTS) {
            let pieces = (number + (own & squares).count()) as i32
                - ((own & tiles.up).count() + (own & tiles.right).count()) as i32;
            let gaps = (own.spread() & !own.spread().right()).width().saturating_sub(1);
            lost += weights.piece * pieces as f32 + weights.isolated * (own & isolated).count() as f32;
            lost += weights.gap * gaps as f32;
        }
        let can_clear = game.scoring == Scoring::Standard && !counts.contains(&1);
        let bonus = if can_clear { CLEARING_BONUS as f32 } else { 0.0 };
        value + bonus - (1.0 + LATE * late) * lost - COLUMN * tiles.filled.width() as f32
    }
}

/// The two commonest colours.
#[inline(always)]
fn commonest(counts: &[u16]) -> [usize; 2] {
    let most =
        |except: usize| (0..counts.len()).filter(|&colour| colour != except).max_by_key(|&colour| counts[colour]);
    let main = most(usize::MAX).unwrap_or(0);
    [main, most(main).unwrap_or(main)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    #[test]
    fn a_small_board_has_the_value_of_its_terms_counted_one_by_one() {
        let game = <SameGame>::new(2, 4, 3, Scoring::Plain).unwrap();
        // Colour 0 has a square and a stranded tile, with a gap between. 1 is a pair, and 2 a stranded tile.
        let value = Gather(game.clone()).value(&game.parse_position("0010/0012").unwrap()).0;
        let lost = (2.0 * 21.0 - 4.8 + 25.0) + 11.4 + (26.6 + 5.2) + 2.0 * 15.0;
        assert!((value - (0.67 * 9.0 - lost - 4.0 * 32.0)).abs() < 1e-3, "{value}");
    }
}
