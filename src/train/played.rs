//! Finished games as rows that a caller can read and change, and from those rows to a learner's examples.

use std::any::Any;

use super::examples::{Examples, Span};
use super::kind::Inputs;
use super::selfplay::Episode;
use super::targets::{Labelled, LabelledGame, PlayedMove, lambda_returns};
use super::{Played, Positions, SampleRow, Target};
use crate::game::{Action, Game, Seat};
use crate::{Error, Result};

/// The position of each row.
struct States<G: Game> {
    game: G,
    states: Vec<G::State>,
    played: Vec<Option<PlayedMove>>,
}

impl<G: Game> Positions for States<G> {
    fn observe(&self, row: usize, out: &mut [f32]) {
        self.game.observe(&self.states[row], out);
    }

    fn moves(&self, row: usize, radius: usize, out: &mut Vec<Action>) {
        self.game.nearby_moves(&self.states[row], radius, out);
    }
}

/// Gathers games. Each has a row for each move that was played, and then one for each detour.
pub(super) struct Collector<G: Game> {
    rows: Vec<SampleRow>,
    priors: Vec<(Action, f32)>,
    positions: States<G>,
}

impl<G: Game> Collector<G> {
    pub fn new(game: G) -> Self {
        Self {
            rows: Vec::new(),
            priors: Vec::new(),
            positions: States { game, states: Vec::new(), played: Vec::new() },
        }
    }

    pub fn add(&mut self, Episode { number, opening, plies, branches, samples, .. }: &Episode<G>) {
        let (first, first_prior) = (self.rows.len(), self.priors.len() as u32);
        let row = |&Labelled { value, prior: Span(start, end), .. }: &Labelled<G>, ply: usize, mover: Seat| SampleRow {
            game: *number,
            ply: (opening + ply) as u32,
            mover,
            is_detour: true,
            value,
            search_value: value,
            outcome: value,
            prior: Span(first_prior + start, first_prior + end),
        };
        for (index, (sample, ply)) in samples.line.iter().zip(plies).enumerate() {
            self.rows.push(SampleRow { is_detour: false, search_value: ply.estimate, ..row(sample, index, ply.mover) });
        }
        let outcomes = lambda_returns(plies, 1.0, false);
        self.rows[first..].iter_mut().rev().zip(outcomes).for_each(|(row, outcome)| row.outcome = outcome);
        for (sample, &branch) in samples.detours.iter().zip(branches) {
            self.rows.push(row(sample, branch, self.positions.game.to_move(&sample.state).unwrap_or(Seat::First)));
        }
        self.priors.extend(&samples.priors);
        for sample in samples.line.iter().chain(&samples.detours) {
            self.positions.states.push(sample.state.clone());
            self.positions.played.push(sample.played);
        }
    }

    pub fn finish(self) -> Played {
        Played { rows: self.rows, priors: self.priors, positions: Box::new(self.positions) }
    }
}

/// Encodes the `targets` of each game together, as self-play does.
pub(super) fn encode<G: Game>(inputs: &mut dyn Inputs<G>, played: &Played, targets: &[Target]) -> Result<Examples> {
    let Some(States::<G> { states, played: moves, .. }) = (&*played.positions as &dyn Any).downcast_ref() else {
        return Err(Error::input("these samples are from other rules; play them with this trainer"));
    };
    let mut samples = LabelledGame { line: Vec::new(), detours: Vec::new(), priors: Vec::new() };
    let mut examples = Examples::default();
    for game in targets.chunk_by(|a, b| played.rows[a.row].game == played.rows[b.row].game) {
        samples.clear();
        for Target { row, value, prior } in game {
            let start = samples.priors.len();
            samples.priors.extend(prior.as_deref().unwrap_or(played.prior(*row)));
            let prior = Span::new(start, samples.priors.len());
            let sample = Labelled { state: states[*row].clone(), value: *value, prior, played: moves[*row] };
            let part = if played.rows[*row].is_detour { &mut samples.detours } else { &mut samples.line };
            part.push(sample);
        }
        inputs.encode(&samples, &mut examples);
        examples.games += 1;
    }
    Ok(examples)
}
