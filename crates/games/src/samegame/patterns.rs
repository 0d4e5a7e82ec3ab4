//! SameGame's features: a position's [tiles](super::columns) or its [measures](super::measures), and what a move changes.

use super::cells::{Cells, Kernel, fastest};
use super::columns::{self, ColumnSums};
use super::measures::{BOARD_MEASURES, COLOUR_MEASURES, MOST_MEASURES, Measuring, Shares, ranking};
use super::tiles::Tiles;
use super::{SameGame, Scoring, State};
use crate::game::{Action, Feature, HIDDEN, Layout, Patterns, Plan, Row, Unit};
use crate::input::unknown;
use crate::settings;
use crate::word::Word;
use crate::{Error, Result, simd};

/// A measure from 0 to 1 is shared between the two nearest of this many knots, so that the model
/// is a piecewise-linear function of it.
const KNOTS: usize = 17;
/// The two knots' counts add up to this.
const SHARES: u8 = 16;

/// A move's features come in a set for each rank of its colour (first, second, other) and each of
/// four phases. Each is a small number below `LEVELS`.
const MOVE_SETS: usize = 3 * 4;
const MOVE_MEASURES: usize = 9;
const LEVELS: usize = 25;

/// Under `tiles`, there is a head for each of this many stages, by the number of tiles left.
const STAGES: usize = 12;

/// What the value looks at.
#[derive(Clone)]
enum Inputs {
    Measures(Box<Shares>),
    Tiles(ColumnSums),
}

struct TilePatterns<W, const N: usize> {
    game: SameGame<W, N>,
    plan: Plan,
    inputs: Inputs,
    /// The cells of the board that the model is trained on.
    cells: usize,
}

/// The features that `plan` names.
pub(super) fn by_name<W: Word, const N: usize>(
    game: &SameGame<W, N>,
    plan: &Plan,
) -> Result<Box<dyn Patterns<SameGame<W, N>>>> {
    let (grid, colours, scoring) = super::read(&settings::trained_game(plan, "samegame")?)?;
    if (colours, scoring) != (game.colours, game.scoring) {
        return Err(Error::input("a SameGame model plays any size, but only its own `colours` and `scoring`"));
    }
    let (inputs, plan) = match plan.features.as_deref() {
        None | Some("measures") => (Inputs::Measures(Box::new(Shares::NONE)), settings::fixed_plan(plan)?),
        Some("tiles") if plan.stages.is_none_or(|stages| stages == STAGES) => {
            let plan = Plan { stages: Some(STAGES), head: true, is_new: false, ..plan.clone() };
            (Inputs::Tiles(ColumnSums::default()), plan)
        }
        Some("tiles") => return Err(Error::input(format!("`tiles` has {STAGES} stages; leave out `stages`"))),
        Some(other) => return Err(unknown("`features`", other, &["tiles", "measures"])),
    };
    Ok(Box::new(TilePatterns { game: game.clone(), plan, inputs, cells: grid.cells() }))
}

/// Appends two features for each measure.
#[inline(always)]
fn append(shares: &Shares, out: &mut Vec<Feature>) {
    const TOP: u32 = (KNOTS as u32 - 1) * SHARES as u32;
    let mut pairs = [[Feature::new(0); 2]; MOST_MEASURES];
    for (measure, pair) in pairs.iter_mut().enumerate() {
        let share = shares.parts[measure] as i32 as f32 / shares.wholes[measure] as i32 as f32;
        let at = u32::from(simd::rounded(share * TOP as f32)).min(TOP - 1);
        let (knot, beyond) = (measure as u32 * KNOTS as u32 + at / u32::from(SHARES), at as u8 % SHARES);
        *pair = [Feature::times(knot as usize, SHARES - beyond), Feature::times(knot as usize + 1, beyond)];
    }
    out.extend_from_slice(pairs[..shares.count].as_flattened());
}

/// The links of the commonest colour and of the others, and likewise the tiles in no group.
#[inline(always)]
fn cohesion<W: Word, const N: usize, C: Cells<W, N>>(tiles: &Tiles<W, N, C>, commonest: usize) -> [u32; 4] {
    let (main, isolated) = (tiles.of_colour(commonest), tiles.filled & !tiles.grouped());
    let (up, right) = (tiles.up, tiles.right);
    let links = [(up & main).count() + (right & main).count(), (up & !main).count() + (right & !main).count()];
    [links[0], links[1], (isolated & main).count(), (isolated & !main).count()]
}

/// Appends each move's features: its group's size and place, and how its removal changes the
/// cohesion of what is left.
struct Moves<'a, W, const N: usize> {
    game: &'a SameGame<W, N>,
    state: &'a State<W, N>,
    moves: &'a [Action],
    out: &'a mut Vec<Feature>,
    ends: &'a mut Vec<u32>,
}

impl<W: Word, const N: usize> Kernel<W, N> for Moves<'_, W, N> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cells<W, N>>(self, none: C) {
        let Self { game, state, moves, out, ends } = self;
        let tiles = Tiles::of(none, &state.board);
        let ranking = ranking(&tiles, &state.counts[..game.colours]);
        let (all, width, filled) = (tiles.filled.count(), tiles.filled.width() as usize, tiles.filled.columns());
        let (phase, before) = ((6 * all / (all + 100)).min(3) as usize, cohesion(&tiles, ranking[0]));
        for &action in moves {
            let (col, height) = game.place(action.into());
            let (colour, group) = (state.board.colour(col, height).unwrap_or(0), tiles.group(tiles.cell(col, height)));
            let after = cohesion(&tiles.without(group), ranking[0]);
            let change = |at: usize| (after[at] as usize + LEVELS / 2).saturating_sub(before[at] as usize);
            let (had, size) = (usize::from(state.counts[colour]), group.count() as usize);
            let measures: [usize; MOVE_MEASURES] = [
                size,
                size * (LEVELS - 1) / had,
                had - size,
                col.min(width - 1 - col),
                filled[col].wide().count_ones() as usize - 1 - height as usize,
                change(0),
                change(1),
                change(2),
                change(3),
            ];
            let set = ranking[..2].iter().take_while(|&&leading| leading != colour).count() * 4 + phase;
            let index =
                |(measure, level): (usize, usize)| (set * MOVE_MEASURES + measure) * LEVELS + level.min(LEVELS - 1);
            out.extend(measures.into_iter().enumerate().map(index).map(Feature::new));
            ends.push(out.len() as u32);
        }
    }
}

impl<W: Word, const N: usize> Patterns<SameGame<W, N>> for TilePatterns<W, N> {
    fn layout(&self) -> Layout {
        Layout {
            stages: self.plan.stages.unwrap_or(1),
            features: match self.inputs {
                Inputs::Measures(_) => (BOARD_MEASURES + self.game.colours * COLOUR_MEASURES) * KNOTS,
                Inputs::Tiles(_) => columns::FEATURES,
            },
            move_features: MOVE_SETS * MOVE_MEASURES * LEVELS,
            dense_head: true,
            unit: Unit::Points,
        }
    }

    fn plan(&self) -> Plan {
        self.plan.clone()
    }

    fn fork(&self) -> Box<dyn Patterns<SameGame<W, N>>> {
        let inputs =
            if let Inputs::Tiles(_) = self.inputs { Inputs::Tiles(ColumnSums::default()) } else { self.inputs.clone() };
        Box::new(Self { game: self.game.clone(), plan: self.plan.clone(), inputs, cells: self.cells })
    }

    fn features(&mut self, state: &State<W, N>, out: &mut Vec<Feature>) {
        let colours = self.game.colours;
        let Inputs::Measures(shares) = &mut self.inputs else { return columns::features(state, colours, out) };
        fastest(Measuring { state, colours, shares });
        simd::widest(
            #[inline(always)]
            || append(shares, out),
        );
    }

    /// A board with more tiles than any in training is in the last stage that was trained.
    fn stage(&self, state: &State<W, N>) -> usize {
        let tiles = state.counts.into_iter().sum::<u16>().min(self.cells as u16);
        (u32::from(tiles) * self.plan.stages.unwrap_or(1) as u32 / (self.cells as u32 + 1)) as usize
    }

    fn accumulate(&mut self, state: &State<W, N>, rows: &[Row]) -> Option<[i32; HIDDEN]> {
        let Inputs::Tiles(sums) = &mut self.inputs else { return None };
        Some(sums.accumulate(state, self.game.colours, rows))
    }

    fn move_features(&mut self, state: &State<W, N>, moves: &[Action], out: &mut Vec<Feature>, ends: &mut Vec<u32>) {
        fastest(Moves { game: &self.game, state, moves, out, ends });
    }

    /// Under `measures`, points grow with the square of the commonest colour. The floor leaves room for the bonus.
    fn scale(&self, state: &State<W, N>) -> f32 {
        if let Inputs::Tiles(_) = self.inputs {
            return columns::scale(state);
        }
        let floor = if self.game.scoring == Scoring::Standard { 800.0 } else { 100.0 };
        let main = state.aimed_counts().into_iter().zip(state.counts).max();
        f32::from(main.map_or(0, |(_, count)| count)).powi(2) + floor
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Random};

    #[test]
    fn a_larger_board_meets_no_head_that_training_cannot_reach() {
        for size in [2, 3, 10] {
            let plan = Plan { features: Some("tiles".into()), ..Plan::new(format!("samegame:size={size}")) };
            let [own, larger] = [size, 15].map(|size| {
                let game = <SameGame>::new(size, size, 5, Scoring::Plain).unwrap();
                game.patterns(&plan).unwrap().stage(&game.start(&mut Random::new(1)))
            });
            assert!(own == larger && (1..STAGES).contains(&own), "{own} and {larger}");
        }
    }
}
