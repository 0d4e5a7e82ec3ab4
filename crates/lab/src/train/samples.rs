//! Self-play's samples on their way to the learner, for a caller to read and change.

use std::any::Any;

use rayon::prelude::*;

use super::actors::SelfPlay;
use super::examples::{Examples, Span};
use crate::game::{Action, Random, Seat, Unit, Value};
use crate::{Error, Result};

/// The mean weight is at most this, since a weight is a number of copies.
const LARGEST_MEAN_WEIGHT: f64 = 100.0;

/// What self-play knows of one position. Values are for the player to move, in the unit of the model.
#[derive(Clone, Copy)]
pub struct SampleRow {
    /// The number of its game in the run.
    pub game: u64,
    /// The moves made in that game before it, or before the position from which its detour set out.
    pub ply: u32,
    pub mover: Seat,
    /// Whether it lies off the line of play.
    pub is_detour: bool,
    /// The target that the config asks for.
    pub value: Value,
    pub search_value: Value,
    /// How the game ended, or with one player the points still to come. A detour is never played out, so
    /// it has the search's value.
    pub outcome: Value,
    /// Its part of [`Played::priors`].
    pub prior: Span,
}

/// The samples of some games, in order.
pub struct Played {
    pub rows: Vec<SampleRow>,
    pub priors: Vec<(Action, f32)>,
    pub positions: Box<dyn Positions>,
}

/// The position of each row.
pub trait Positions: Any + Send + Sync {
    fn observe(&self, row: usize, out: &mut [f32]);

    /// The legal moves within `radius` of the play so far; 0 means all.
    fn moves(&self, row: usize, radius: usize, out: &mut Vec<Action>);
}

/// A row to learn from, with its targets.
#[derive(Clone)]
pub struct Target {
    pub row: usize,
    pub value: Value,
    /// `None` for the search's own.
    pub prior: Option<Box<[(Action, f32)]>>,
}

/// The samples of one call for games.
pub struct Samples {
    game: String,
    unit: Unit,
    parts: Vec<Played>,
    /// The number of rows up to the end of each part.
    ends: Vec<usize>,
}

/// Some rows of some samples, with the targets that the caller wants for them.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub samples: &'a Samples,
    pub rows: &'a [usize],
    pub values: &'a [f32],
    /// How often each row is learned from, on average.
    pub weights: &'a [f32],
    /// A row of weights over all actions for each, or `None` for the search's own.
    pub policies: Option<&'a [f32]>,
}

impl Samples {
    pub(super) fn new(selfplay: &dyn SelfPlay, parts: Vec<Played>) -> Self {
        let ends = parts.iter().scan(0, |end, part| {
            *end += part.rows.len();
            Some(*end)
        });
        Self { game: selfplay.config().game.clone(), unit: selfplay.info().unit, ends: ends.collect(), parts }
    }

    pub fn rows(&self) -> impl Iterator<Item = &SampleRow> {
        self.parts.iter().flat_map(|part| &part.rows)
    }

    pub fn count(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The index of the part that has `row`, and the row's index there.
    fn locate(&self, row: usize) -> (usize, usize) {
        let part = self.ends.partition_point(|&end| end <= row);
        (part, row + self.parts[part].rows.len() - self.ends[part])
    }

    pub fn observe(&self, row: usize, out: &mut [f32]) {
        let (part, row) = self.locate(row);
        self.parts[part].positions.observe(row, out);
    }

    pub fn legal(&self, row: usize, out: &mut Vec<Action>) {
        let (part, row) = self.locate(row);
        self.parts[part].positions.moves(row, 0, out);
    }

    /// The search's target for the prior. It is empty if the row trains no prior.
    pub fn prior(&self, row: usize) -> &[(Action, f32)] {
        let (part, row) = self.locate(row);
        self.parts[part].prior(row)
    }
}

/// Each move's probability.
type Prior = Box<[(Action, f32)]>;

impl Played {
    pub fn prior(&self, row: usize) -> &[(Action, f32)] {
        self.rows[row].prior.of(&self.priors)
    }

    /// A caller's `policy` as a prior over the moves that a search within `radius` lists, and any others that it
    /// plays. `None` if it is the search's own.
    fn changed_prior(&self, row: usize, policy: &[f32], radius: usize) -> Result<Option<Prior>> {
        let (own, share) = (self.prior(row), |action: Action| policy[usize::from(action)]);
        let played = policy.iter().filter(|&&weight| weight != 0.0).count();
        if own.iter().all(|&(action, weight)| share(action) == weight)
            && own.iter().filter(|&&(_, weight)| weight != 0.0).count() == played
        {
            return Ok(None);
        }
        let (total, mut moves, mut nearby) = (policy.iter().sum::<f32>(), Vec::new(), Vec::new());
        self.positions.moves(row, 0, &mut moves);
        if !total.is_finite() || policy.iter().any(|&weight| weight < 0.0) {
            return Err(Error::input("`policies` has NaN or a negative number; give probabilities, not logits"));
        } else if moves.iter().filter(|&&action| share(action) > 0.0).count() < played {
            return Err(Error::input("`policies` plays an illegal action; multiply it by `masks`"));
        }
        self.positions.moves(row, radius, &mut nearby);
        moves.retain(|&action| played > 0 && (share(action) > 0.0 || nearby.contains(&action)));
        Ok(Some(moves.iter().map(|&action| (action, share(action) / total)).collect()))
    }
}

impl Selection<'_> {
    /// Checks the selection, and turns it into the inputs of `selfplay`'s model.
    ///
    /// A weight is the expected number of copies, so it means the same to every learner and optimiser.
    pub(super) fn encode(&self, selfplay: &dyn SelfPlay, random: &mut Random) -> Result<Vec<Examples>> {
        self.check(selfplay)?;
        let mut targets = vec![Vec::new(); self.samples.parts.len()];
        for (index, &row) in self.rows.iter().enumerate() {
            let (part, row) = self.samples.locate(row);
            let prior = self.policies.map_or(Ok(None), |policies| {
                let (actions, radius) = (policies.len() / self.rows.len(), selfplay.config().selfplay.radius);
                let prior =
                    self.samples.parts[part].changed_prior(row, &policies[index * actions..][..actions], radius);
                prior.map_err(|error| error.at(format_args!("sample {index}")))
            })?;
            let whole = self.weights[index] as usize;
            let copies = whole + usize::from(random.unit() < self.weights[index] - whole as f32);
            targets[part].extend(std::iter::repeat_n(Target { row, value: Value(self.values[index]), prior }, copies));
        }
        let parts = self.samples.parts.par_iter().zip(targets).filter(|(_, targets)| !targets.is_empty());
        let encode = |(played, mut targets): (&Played, Vec<Target>)| {
            targets.sort_by_key(|target| target.row);
            selfplay.encode(played, &targets)
        };
        parts.map(encode).collect()
    }

    fn check(&self, selfplay: &dyn SelfPlay) -> Result<()> {
        let (Samples { game, unit, .. }, own) = (self.samples, &selfplay.config().game);
        let (largest, advice) = match unit {
            Unit::Logit => (1.0, "this model learns results, so use a number from -1 to 1"),
            _ => (f32::MAX, "use a finite number"),
        };
        let total: f64 = self.weights.iter().copied().map(f64::from).sum();
        let problem = if game != own {
            format!("these samples are from {game}, and this run learns {own}; play them with its own trainer")
        } else if *unit != selfplay.info().unit {
            "these samples' values are in the unit of another kind of model; play them with this trainer".into()
        } else if [self.values.len(), self.weights.len()] != [self.rows.len(); 2]
            || self.rows.iter().any(|&row| row >= self.samples.count())
        {
            "`values` and `weights` need one number for each sample".into()
        } else if let Some(at) = self.values.iter().position(|value| !(-largest..=largest).contains(value)) {
            format!("`values[{at}]` is {}; {advice}", self.values[at])
        } else if let Some(at) = self.weights.iter().position(|weight| !(0.0..=f32::MAX).contains(weight)) {
            format!("`weights[{at}]` is {}; use a finite number from 0 up", self.weights[at])
        } else if total > LARGEST_MEAN_WEIGHT * self.rows.len() as f64 {
            format!("the mean of `weights` is above the limit of {LARGEST_MEAN_WEIGHT}; divide them by their mean")
        } else {
            return Ok(());
        };
        Err(Error::input(problem))
    }
}
