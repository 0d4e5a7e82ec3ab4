//! A cell's code: which planes of the observation mark it.
//!
//! It is 0 for none, and 1 + the plane for one. Each overlap, a set of planes that mark a cell together,
//! has a further code. Any other set counts as its first plane.

use std::collections::BTreeSet;

use super::Board;
use crate::game::chance::moves_or_outcomes;
use crate::game::{Game, Random};

/// Overlaps are looked for in this many positions of random games.
const POSITIONS: usize = 5000;
/// Each makes tuples shorter, so the largest sets past this many are left out.
const MOST_OVERLAPS: usize = 64;

fn marking(observation: &[f32], planes: usize, cells: usize, cell: usize) -> impl Iterator<Item = usize> {
    (0..planes).filter(move |plane| observation[plane * cells + cell] > 0.5)
}

/// The overlaps among the first `planes`, with their images under the game's symmetries.
pub fn find_overlaps<G: Game>(game: &G, planes: usize) -> Vec<Vec<usize>> {
    let (shape @ [_, rows, cols], mut random, mut moves) = (game.observation_shape(), Random::new(0), Vec::new());
    let (mut state, mut observation, mut sets) =
        (game.start(&mut random), vec![0.0; shape.iter().product()], BTreeSet::new());
    for _ in 0..POSITIONS {
        game.observe(&state, &mut observation);
        let marks = |cell: usize| marking(&observation, planes, rows * cols, cell);
        sets.extend(
            (0..rows * cols).filter(|&cell| marks(cell).count() > 1).map(|cell| marks(cell).collect::<Vec<_>>()),
        );
        moves_or_outcomes(game, &state, &mut moves);
        if moves.is_empty() { state = game.start(&mut random) } else { game.play(&mut state, random.pick(&moves)) }
    }
    let symmetries = game.symmetries();
    let images = sets.iter().flat_map(|set| symmetries.iter().map(|symmetry| image(set, &symmetry.planes)));
    let by_size: BTreeSet<_> = images.map(|set| (set.len(), set)).collect();
    by_size
        .into_iter()
        .map(|(_, set)| set)
        .take(MOST_OVERLAPS.min(usize::from(u8::MAX).saturating_sub(planes)))
        .collect()
}

fn image(set: &[usize], planes: &[usize]) -> Vec<usize> {
    BTreeSet::from_iter(set.iter().map(|&plane| planes[plane])).into_iter().collect()
}

impl Board {
    /// The number of codes.
    pub fn radix(&self) -> usize {
        1 + self.planes + self.overlaps.len()
    }

    /// Gives each cell its code.
    pub fn read_codes(&self, observation: &[f32], codes: &mut [u8]) {
        let cells = codes.len();
        codes.fill(0);
        for (plane, marks) in observation.chunks_exact(cells).take(self.planes).enumerate().rev() {
            for (code, &mark) in codes.iter_mut().zip(marks) {
                *code = if mark > 0.5 { plane as u8 + 1 } else { *code };
            }
        }
        if self.overlaps.is_empty() {
            return;
        }
        for (cell, code) in codes.iter_mut().enumerate().filter(|(_, code)| **code != 0) {
            let is_marked = |set: &Vec<usize>| marking(observation, self.planes, cells, cell).eq(set.iter().copied());
            *code = self.overlaps.iter().position(is_marked).map_or(*code, |at| (1 + self.planes + at) as u8);
        }
    }

    /// What a code becomes under a permutation of the planes.
    pub fn mirrored_code(&self, code: usize, planes: &[usize]) -> usize {
        let Some(set) = code.checked_sub(1 + self.planes).map(|at| image(&self.overlaps[at], planes)) else {
            return code.checked_sub(1).map_or(0, |plane| planes[plane] + 1);
        };
        self.overlaps.iter().position(|other| *other == set).map_or(code, |at| 1 + self.planes + at)
    }
}
