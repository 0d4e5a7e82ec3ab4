//! The pattern model's rounds.
//!
//! While the threads play one round's games with frozen, quantised weights, the learner works
//! through the round before. No weight is ever shared for writing, so under a game budget the
//! result is the same on any number of threads.

use std::sync::Arc;

use rayon::prelude::*;

use super::config::Config;
use super::learner::{Learner, Mirrors};
use super::remote::Crew;
use super::rounds::{Played, Round, Rounds};
use super::samples::Samples;
use super::selfplay::{SelfPlay, Setup};
use super::state::{Saver, State, unfit};
use super::teacher;
use crate::game::{Game, Layout};
use crate::model::pattern::Weights;
use crate::model::{Cost, Info, Model};
use crate::remote::Workers;
use crate::{Error, Result};

/// A round is split into this many tasks, however many threads there are to take them.
const TASKS: u64 = 32;

pub(super) struct PatternRounds {
    info: Info,
    layout: Layout,
    reads_prior: bool,
    selfplay: Box<dyn SelfPlay>,
    learner: Learner,
    /// What the next round is played with; `None` for the learner's weights, not yet quantised.
    weights: Option<Arc<Weights>>,
    /// Whether the last round was cut short, so that the learner is a round ahead of `weights`.
    interrupted: bool,
    /// The last round, still to be learned from.
    played: Vec<Samples>,
    /// Who plays the games in place of this process.
    crew: Option<Crew>,
}

impl PatternRounds {
    pub fn new<G: Game>(game: &G, config: &Config) -> Result<Self> {
        teacher::check(config.selfplay.search, game.players())?;
        let patterns = game.patterns(&config.plan(game.spec()))?;
        let (layout, plan, mirrors) = (patterns.layout(), patterns.plan(), Arc::new(Mirrors::new(&*patterns)));
        let (unit, cost) = (layout.unit, Cost::default());
        Ok(Self {
            info: Info { kind: "pattern".into(), plan, unit, config: config.to_toml()?, cost },
            reads_prior: config.selfplay.reads_prior(),
            learner: Learner::new(&layout, mirrors.clone(), &config.learner, config.seed),
            selfplay: Box::new(Setup { game: game.clone(), config: config.clone(), patterns, mirrors }),
            layout,
            weights: None,
            interrupted: false,
            played: Vec::new(),
            crew: None,
        })
    }
}

/// Plays a round's games here, or has the crew play them.
fn play(
    selfplay: &dyn SelfPlay,
    crew: Option<&Crew>,
    weights: &Arc<Weights>,
    round: &Round<'_>,
) -> Result<Vec<Samples>> {
    let tasks = crew.map_or(TASKS, |crew| TASKS.max(crew.slots() as u64));
    let first_game = |task: usize| round.games.start + (round.games.end - round.games.start) * task as u64 / tasks;
    let tasks = (0..tasks as usize).into_par_iter().with_max_len(1).map(|task| first_game(task)..first_game(task + 1));
    let due = tasks.filter(|games| !games.is_empty() && !round.is_late());
    due.map(|games| match crew {
        None => selfplay.play(weights, games, round.stop),
        Some(crew) => crew.play(selfplay, games, round),
    })
    .collect()
}

impl Rounds for PatternRounds {
    fn play(&mut self, round: &Round<'_>) -> Result<Played> {
        let Self { selfplay, learner, crew, .. } = self;
        let weights = match &self.weights {
            Some(weights) => weights.clone(),
            None => self.weights.insert(Arc::new(learner.weights(self.reads_prior)?)).clone(),
        };
        if let Some(crew) = crew {
            crew.begin_round(&self.info, &weights)?;
        }
        let last_round = std::mem::take(&mut self.played);
        let (learned, played) = rayon::join(
            || {
                if !last_round.is_empty() {
                    learner.learn(last_round, round.spent)?;
                }
                learner.weights(self.reads_prior)
            },
            || play(&**selfplay, crew.as_ref(), &weights, round),
        );
        let learned: Weights = learned?;
        self.interrupted = played.is_err();
        (self.played, self.weights) = (played?, Some(Arc::new(learned)));
        Ok(Played {
            games: self.played.iter().map(|samples| samples.games).sum(),
            positions: self.played.iter().map(|samples| samples.values.len() as u64).sum(),
        })
    }

    fn is_behind(&self) -> bool {
        !self.played.is_empty()
    }

    fn model(&mut self, cost: Cost) -> Result<Model> {
        Ok(Model::new(Info { cost, ..self.info.clone() }, Arc::new(self.learner.weights(true)?)))
    }

    fn take_losses(&mut self) -> (Option<f64>, Option<f64>) {
        let losses = std::mem::take(&mut self.learner.losses);
        let mean = |(sum, count): (f64, usize)| (count > 0).then(|| sum / count as f64);
        (mean(losses.value), mean(losses.prior))
    }

    fn hand_to(&mut self, workers: Arc<dyn Workers>) -> Result<()> {
        self.crew = Some(Crew::new(workers));
        Ok(())
    }

    fn save(&self, state: &mut Saver<'_>) -> Result<()> {
        if let Some(weights) = self.weights.clone().filter(|_| self.interrupted) {
            state.put_bytes("frozen", &Model::new(self.info.clone(), weights).to_bytes()?);
        }
        state.put_samples("played", &self.played);
        self.learner.save(state)
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        self.interrupted = state.has("frozen");
        if self.interrupted {
            let weights = Model::from_bytes(state.bytes("frozen")?)?.pattern_weights()?;
            let move_features = if self.reads_prior { self.layout.move_features } else { 0 };
            if !weights.fits(&Layout { move_features, ..self.layout.clone() }) {
                return Err(unfit("frozen"));
            }
            self.weights = Some(weights);
        }
        self.played = state.samples("played", &self.layout)?;
        self.learner.restore(state, &self.layout)
    }

    fn start_from(&mut self, model: &Model) -> Result<()> {
        let (weights, ours, theirs) = (model.pattern_weights()?, &self.info.plan, &model.info().plan);
        if ours.stages != theirs.stages || ours.tuples != theirs.tuples || !weights.fits(&self.layout) {
            return Err(Error::input(
                "its features are not this run's; use the `game` and `[model]` of its own config, which \
                 `plyground inspect` shows",
            ));
        }
        self.learner.start_from(&weights);
        Ok(())
    }
}
