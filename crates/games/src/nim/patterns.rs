//! Nim's one feature: the sorted heaps. That makes the model a table, on purpose: the parity that
//! decides Nim defeats small networks. A move's feature is the position that it leads to.

use std::sync::Arc;

use super::{Nim, State};
use crate::game::{Action, Feature, Game, Layout, Patterns, Plan, Unit};
use crate::settings;
use crate::{Error, Result};

const LARGEST_TABLE: u32 = 1 << 21;

#[derive(Clone)]
pub(super) struct HeapPatterns {
    game: Nim,
    plan: Plan,
    /// `below[i][size]`: the ways to fill the sorted heaps from the `i`th on, within the trained
    /// game's, with that heap smaller than `size`.
    below: Arc<[[u32; 257]]>,
}

/// The heaps, largest first.
fn sorted(game: &Nim, state: &State) -> [u8; super::rules::MOST_HEAPS] {
    let mut heaps = state.heaps;
    heaps[..game.heaps(state).len()].sort_unstable_by(|a, b| b.cmp(a));
    heaps
}

impl HeapPatterns {
    pub(super) fn new(game: &Nim, plan: &Plan) -> Result<Self> {
        let trained = super::read(&settings::trained_game(plan, "nim")?)?;
        let bounds = sorted(&trained, &trained.start);
        if trained.last != game.last || sorted(game, &game.start).iter().zip(bounds).any(|(&heap, bound)| heap > bound)
        {
            return Err(Error::input("a Nim model plays only its own `last`, and heaps within its own"));
        }
        let mut below = vec![[0u32; 257]; trained.heaps(&trained.start).len()];
        for heap in (0..below.len()).rev() {
            for size in 0..=255 {
                let rest = below.get(heap + 1).map_or(1, |next| next[size + 1]);
                below[heap][size + 1] =
                    below[heap][size].saturating_add(if size <= bounds[heap].into() { rest } else { 0 });
            }
        }
        if below[0][256] > LARGEST_TABLE {
            return Err(Error::input(format!(
                "the model is a table of at most {LARGEST_TABLE} sorted positions, and these heaps have more; use smaller `heaps`"
            )));
        }
        Ok(Self { game: game.clone(), plan: settings::fixed_plan(plan)?, below: below.into() })
    }

    /// The position's rank among all sorted positions.
    #[inline]
    fn index(&self, state: &State) -> usize {
        let heaps = self.game.heaps(state);
        // Counting the heaps that would come first is quicker than sorting so few.
        let share = |(heap, &size): (usize, &u8)| {
            let comes_first =
                |&(other, &its): &(usize, &u8)| usize::from(its) + usize::from(other < heap) > size.into();
            let place = heaps.iter().enumerate().filter(comes_first).count();
            self.below.get(place).map_or(0, |below| below[usize::from(size)] as usize)
        };
        heaps.iter().enumerate().map(share).sum()
    }
}

impl Patterns<Nim> for HeapPatterns {
    fn layout(&self) -> Layout {
        let features = self.below[0][256] as usize;
        Layout { stages: 1, features, move_features: features, dense_head: false, unit: Unit::Result }
    }

    fn plan(&self) -> Plan {
        self.plan.clone()
    }

    fn fork(&self) -> Box<dyn Patterns<Nim>> {
        Box::new(self.clone())
    }

    fn portable(&self) -> Option<Box<dyn crate::portable::PortableFeatures>> {
        // A model of more heaps than the game has sees the others as empty, which adds nothing.
        let rank = |place: usize, size: usize| self.below.get(place).map_or(0, |below| below[size] as usize);
        Some(super::export::portable(self.game.observation_shape(), rank))
    }

    fn features(&mut self, state: &State, out: &mut Vec<Feature>) {
        out.push(Feature::new(self.index(state)));
    }

    fn move_features(&mut self, state: &State, moves: &[Action], out: &mut Vec<Feature>, ends: &mut Vec<u32>) {
        for &action in moves {
            let mut next = *state;
            self.game.play(&mut next, action);
            out.push(Feature::new(self.index(&next)));
            ends.push(out.len() as u32);
        }
    }
}
