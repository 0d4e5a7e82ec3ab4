//! Targets for learning: the values of the positions that beams keep, backed up through them.
//!
//! These are the beams of a search against time, so a model learns from the positions that it will be asked about.

use std::collections::HashMap;

use super::lazy::Run;
use super::restarts::Found;
use super::{Beam, trace};
use crate::game::{Action, Game, Goal, Hints, Random};
use crate::search::Deadline;
use crate::{Result, Stop};

/// A game aims at one of this many of the puzzle's first goals.
const GOALS: usize = 4;
/// A beam's positions are much alike, so only a share of them is learned from. They are drawn in rows of this many,
/// which leaves the learner neighbours to compare.
const SHARE: f32 = 0.33;
const ROW: usize = 8;

/// How beams explore, and how their values are backed up.
#[derive(Clone, Copy)]
pub(crate) struct Backup {
    pub width: usize,
    /// The first starts afresh, and each other revises the best line so far.
    pub beams: usize,
    /// As in TD(λ): how much of a position's correction is handed on to its parents.
    pub lambda: f32,
}

/// A position that a beam kept, and its target.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Visit {
    goal: Goal,
    moves: Vec<Action>,
    /// The most that a move gives, in points and backed-up value.
    pub value: f32,
}

impl Visit {
    /// The position of each visit, given the one that was explored. The moves that neighbours share are played once.
    pub fn states<G: Game>(visits: &[Self], game: &G, start: &G::State) -> impl Iterator<Item = G::State> {
        let (mut path, mut last) = (Vec::<G::State>::new(), None::<&Self>);
        visits.iter().map(move |visit| {
            if let Some(last) = last.replace(visit).filter(|last| last.goal == visit.goal) {
                path.truncate(1 + last.moves.iter().zip(&visit.moves).take_while(|(a, b)| a == b).count());
            } else {
                path = vec![start.clone()];
                game.hints().puzzle().inspect(|puzzle| puzzle.aim(&mut path[0], visit.goal));
            }
            for (ply, &action) in visit.moves.iter().enumerate().skip(path.len() - 1) {
                path.extend_from_within(ply..);
                game.play(&mut path[ply + 1], action);
            }
            path[visit.moves.len()].clone()
        })
    }
}

impl<G: Game> Beam<G> {
    /// Returns the best line of some beams, and adds a sample of their positions to `visits`.
    pub fn explore(
        &mut self,
        start: &G::State,
        Backup { width, beams, lambda }: Backup,
        stop: &Stop,
        random: &mut Random,
        visits: &mut Vec<Visit>,
    ) -> Result<Vec<Action>> {
        self.scratch.forget();
        let mut best = Found { line: super::Line::NONE, aim: self.aim(random.below(GOALS)) };
        for _ in 0..beams {
            let mut revision = self.revision(start, &best, width, random);
            revision.run = Run { is_recorded: true, ..revision.run };
            let found = self.revise(&revision, (Deadline::default(), stop))?;
            let (targets, links) = (self.back_up(lambda), &self.scratch.links);
            for row in (0..links.len()).step_by(ROW).filter(|_| random.unit() < SHARE) {
                visits.extend((row..links.len().min(row + ROW)).map(|node| {
                    let rest = if node == 0 { Vec::new() } else { trace(links, links[node]) };
                    Visit { goal: found.aim, moves: [revision.kept, &rest].concat(), value: targets[node] }
                }));
            }
            if found.line.points >= best.line.points {
                best = found;
            }
        }
        Ok(best.line.actions)
    }

    /// The target of each node of the last run, which was recorded.
    fn back_up(&mut self, lambda: f32) -> Vec<f32> {
        self.scratch.edges.sort_by_key(|edge| edge.parent);
        let nodes = &self.scratch.nodes;
        let (mut targets, mut corrected) = (vec![0.0; nodes.len()], HashMap::with_capacity(nodes.len()));
        // A child is in a later stage than its parents, so it is done before them.
        for edges in self.scratch.edges.chunk_by(|a, b| a.parent == b.parent).rev() {
            let values = edges.iter().filter_map(|edge| {
                let value = edge.child.and_then(|key| corrected.get(&key).copied()).or(edge.value)?;
                Some(edge.points + value)
            });
            let (index, target) = (edges[0].parent as usize, values.fold(f32::MIN, f32::max));
            targets[index] = target;
            corrected.insert(nodes[index].key, (1.0 - lambda) * nodes[index].value + lambda * target);
        }
        targets
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::samegame::{SameGame, Scoring, State};
    use crate::search::{Guidance, points_so_far};

    /// The most points that can still be scored.
    fn brute_force(game: &SameGame, state: &State) -> f32 {
        let mut moves = Vec::new();
        game.to_move(state).inspect(|_| game.moves(state, &mut moves));
        let values = moves.iter().map(|&action| {
            let mut next = state.clone();
            game.play(&mut next, action);
            points_so_far(game, &next) - points_so_far(game, state) + brute_force(game, &next)
        });
        values.reduce(f32::max).unwrap_or(0.0)
    }

    #[test]
    fn a_beam_that_keeps_every_position_backs_up_the_true_values() {
        let (game, mut random, mut checked) = (<SameGame>::new(4, 4, 3, Scoring::Standard).unwrap(), Random::new(1), 0);
        let mut beam = Beam::new(game.clone(), Guidance::whole(game.heuristic("gather").unwrap().into_guide()));
        for _ in 0..30 {
            let (start, mut visits) = (game.start(&mut random), Vec::new());
            let backup = Backup { width: 5000, beams: 3, lambda: 1.0 };
            beam.explore(&start, backup, &Stop::new(), &mut random, &mut visits).unwrap();
            for (visit, state) in visits.iter().zip(Visit::states(&visits, &game, &start)) {
                assert_eq!(visit.value, brute_force(&game, &state), "{visit:?}");
            }
            checked += visits.len();
        }
        assert!(checked > 200, "{checked}");
    }
}
