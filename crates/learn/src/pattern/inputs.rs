//! A pattern model's inputs: the game's features, with one index for all mirror images.

use std::sync::Arc;

use super::learner::PatternLearner;
use super::mirrors::Mirrors;
use crate::game::{Action, Game, Guide, Patterns, Plan, Unit, Value};
use crate::model::Model;
use crate::model::pattern::PatternGuide;
use crate::train::config::{Config, Optimiser};
use crate::train::examples::{Examples, MoveTarget, Span, Trace, ValueExample};
use crate::train::kind::{Inputs, Learner};
use crate::train::targets::{Labelled, LabelledGame, PlayedMove};
use crate::{Error, Result};

struct PatternInputs<G: Game> {
    game: G,
    keeps_traces: bool,
    patterns: Box<dyn Patterns<G>>,
    mirrors: Arc<Mirrors>,
    moves: Vec<Action>,
    ends: Vec<u32>,
}

pub fn inputs<G: Game>(game: &G, config: &Config) -> Result<Box<dyn Inputs<G>>> {
    let patterns = game.patterns(&config.plan(game.spec()))?;
    let mirrors = Arc::new(Mirrors::new(&*patterns));
    let keeps_traces = config.targets.refresh == Some(true);
    if keeps_traces && (game.players() == 2 || patterns.layout().dense_head) {
        return Err(Error::input(
            "`targets.refresh` is for a game of one player, and a model with no dense head; drop it",
        ));
    }
    if config.learner.optimiser == Optimiser::Coherence && patterns.layout().dense_head {
        return Err(Error::input("`learner.optimiser`: coherence is for a model with no dense head; use adaptive"));
    }
    Ok(Box::new(PatternInputs {
        game: game.clone(),
        keeps_traces,
        patterns,
        mirrors,
        moves: Vec::new(),
        ends: Vec::new(),
    }))
}

impl<G: Game> PatternInputs<G> {
    /// Returns the scale of the model's output.
    fn add_value(&mut self, state: &G::State, value: Value, examples: &mut Examples) -> f32 {
        let (start, scale) = (examples.features.len(), self.patterns.scale(state));
        self.patterns.features(state, &mut examples.features);
        self.mirrors.value.fold(&mut examples.features[start..]);
        examples.values.push(ValueExample {
            features: Span::new(start, examples.features.len()),
            stage: self.patterns.stage(state),
            target: value.0 / scale,
        });
        scale
    }

    /// Adds the value of the position just after a move, and says whether it has one.
    fn add_afterstate(
        &mut self,
        sample: &Labelled<G>,
        played: PlayedMove,
        is_last: bool,
        examples: &mut Examples,
    ) -> bool {
        let (game, mut next) = (&self.game, sample.state.clone());
        game.play(&mut next, played.action);
        let Some((mover, owner)) = game.to_move(&sample.state).zip(game.to_move(&next)) else { return false };
        let points = |state: &G::State| if game.players() == 1 { game.score(state).margin(mover) } else { 0 };
        let gain = (points(&next) - points(&sample.state)) as f32;
        let after = |value: Value| Value(value.0 - gain).seen_by(mover, owner);
        let scale = self.add_value(&next, after(sample.value), examples);
        if self.keeps_traces {
            examples.traces.push(Trace { estimate: played.estimate.map(|value| after(value).0 / scale), is_last });
        }
        true
    }

    fn add_prior(&mut self, state: &G::State, prior: &[(Action, f32)], examples: &mut Examples) {
        let Examples { features, moves, priors, .. } = examples;
        let mut start = features.len();
        self.moves.clear();
        self.moves.extend(prior.iter().map(|&(action, _)| action));
        self.ends.clear();
        self.patterns.move_features(state, &self.moves, features, &mut self.ends);
        self.mirrors.prior.fold(&mut features[start..]);
        priors.push(Span::new(moves.len(), moves.len() + prior.len()));
        for (&(_, probability), &end) in prior.iter().zip(&self.ends) {
            moves.push(MoveTarget { features: Span::new(start, end as usize), probability });
            start = end as usize;
        }
    }
}

impl<G: Game> Inputs<G> for PatternInputs<G> {
    fn fork(&self) -> Box<dyn Inputs<G>> {
        Box::new(Self {
            game: self.game.clone(),
            keeps_traces: self.keeps_traces,
            patterns: self.patterns.fork(),
            mirrors: self.mirrors.clone(),
            moves: Vec::new(),
            ends: Vec::new(),
        })
    }

    fn describe(&self) -> (Plan, Unit) {
        (self.patterns.plan(), self.patterns.layout().unit)
    }

    /// Encodes the detours from the first to the last, and then the game's own positions from the last to the
    /// first. In that order neighbours differ little, so incremental features have little to update.
    fn encode(&mut self, samples: &LabelledGame<G>, examples: &mut Examples) {
        let (first_prior, mut is_last) = (examples.priors.len(), true);
        for (index, sample) in samples.detours.iter().chain(samples.line.iter().rev()).enumerate() {
            let state = &sample.state;
            match sample.played {
                None => _ = self.add_value(state, sample.value, examples),
                Some(played) => {
                    let is_added = self.add_afterstate(sample, played, is_last, examples);
                    is_last &= !is_added || index < samples.detours.len();
                }
            }
            if let prior @ [_, _, ..] = sample.prior.of(&samples.priors) {
                self.add_prior(state, prior, examples);
            }
        }
        examples.priors[first_prior..].reverse();
    }

    fn guide(&self, model: &Model) -> Result<Box<dyn Guide<G>>> {
        Ok(Box::new(PatternGuide::new(self.patterns.fork(), model.pattern_weights()?.clone())))
    }

    fn learner(&self, config: &Config) -> Result<Box<dyn Learner>> {
        Ok(Box::new(PatternLearner::new(self.patterns.plan(), self.patterns.layout(), self.mirrors.clone(), config)))
    }
}
