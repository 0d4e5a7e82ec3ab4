//! Which model a run offers: its newest, unless that is weaker than one that it already had.

use std::cmp::Ordering;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::findings::comparison;
use crate::Result;
use crate::arena::Evaluation;
use crate::model::Model;
use crate::train::{Saver, State};

/// A run meets its start about this often before its end. Each match is judged as one of so many, or a lucky one
/// would let a weaker model through.
const LOOKS: usize = 20;

#[derive(Clone)]
pub(super) struct Best {
    /// The latest measured model that was found good.
    pub good: Model,
    /// The model that `--from` or `--resume` began with.
    pub start: Option<Model>,
    pub status: Status,
}

/// A stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Status {
    /// Whether the run offers the good model, in place of its newest.
    pub is_behind: bool,
    /// Whether the good model is the start, and stays so until a newer one beats it.
    pub is_defending: bool,
    /// The final match with the start.
    pub against_start: Option<Evaluation>,
}

/// What a measurement found out about the newest model.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub has_collapsed: bool,
    pub is_last: bool,
    /// The positions that the run itself has learned from.
    pub positions: u64,
}

impl Best {
    /// A run that begins from nothing.
    pub fn new(untrained: Model) -> Self {
        Self { good: untrained, start: None, status: Status::default() }
    }

    /// A run that goes on from `start`, which only a stronger model may replace.
    pub fn defending(start: Model) -> Self {
        let status = Status { is_behind: true, is_defending: true, against_start: None };
        Self { good: start.clone(), start: Some(start), status }
    }

    /// The state after a measurement of `newest`. `duel` plays a model against the start.
    pub fn after(
        &self,
        newest: &Model,
        finding: Finding,
        duel: impl FnOnce(&Model, &Model) -> Result<Evaluation>,
    ) -> Result<Self> {
        let Self { mut good, start, mut status } = self.clone();
        if !finding.has_collapsed || status.is_defending {
            good = newest.clone();
        }
        if let Some(start) = start.as_ref().filter(|_| finding.is_last || status.is_defending) {
            let found = duel(&good, start)?;
            let lead = found.lead(0, 1).map(|lead| lead.among(if finding.is_last { 1 } else { LOOKS }));
            // A close result counts only at the end, and only after as much learning as the start has had.
            let may_be_close = finding.is_last && finding.positions >= start.info().cost.positions;
            status.is_defending = lead.is_some_and(|lead| match lead.side() {
                Ordering::Greater => false,
                Ordering::Less => true,
                Ordering::Equal => status.is_defending && !(may_be_close && lead.estimate.value >= lead.level),
            });
            if status.is_defending {
                good = start.clone();
            }
            status.against_start = finding.is_last.then_some(found);
        }
        status.is_behind = !good.is(newest);
        Ok(Self { good, start, status })
    }

    /// How the run compares with its start, and why its model is not the one in the file `newest`, if there is one.
    pub fn verdict(&self, newest: Option<&Path>) -> Option<String> {
        let found = self.status.against_start.as_ref();
        let found = found.and_then(|found| comparison("The new model", "the one that it started from", found));
        let kept = newest.map(|newest| {
            let which = match self.status.is_defending {
                true => "So the run's model is still the one that it started from".into(),
                false => {
                    format!("Learning went wrong, so the run's model is that of {} games", self.good.info().cost.games)
                }
            };
            format!("{which}, and the newest is {}.", newest.display())
        });
        found.into_iter().chain(kept).reduce(|first, second| format!("{first} {second}"))
    }

    /// Gives a model the start's ProbCut fit, without which it would search less deeply against time.
    pub fn with_inherited_fit(&self, mut model: Model) -> Model {
        let start = self.start.as_ref().filter(|start| start.info().unit == model.info().unit);
        model.probcut = model.probcut.take().or_else(|| start?.probcut.clone());
        model
    }

    pub fn save(&self, state: &mut Saver<'_>) -> Result<()> {
        state.put_value("best.status", &self.status);
        state.put_model("best.start", self.start.as_ref())?;
        state.put_model("best.good", Some(&self.good).filter(|_| !self.status.is_defending))
    }

    /// In a checkpoint with none of these entries, the `newest` model counts as good.
    pub fn restore(state: &State, newest: Model) -> Result<Self> {
        let status = if state.has("best.status") { state.value("best.status")? } else { Status::default() };
        let start = state.model("best.start")?;
        Ok(Self { good: state.model("best.good")?.or_else(|| start.clone()).unwrap_or(newest), start, status })
    }
}
