//! A pattern model's inputs: the game's features, with one index for all mirror images.

use std::sync::Arc;

use super::learner::PatternLearner;
use super::mirrors::Mirrors;
use crate::Result;
use crate::game::{Action, Game, Guide, Patterns, Plan, Unit};
use crate::model::Model;
use crate::model::pattern::PatternGuide;
use crate::train::config::Config;
use crate::train::examples::{Examples, MoveTarget, Span, ValueExample};
use crate::train::kind::{Inputs, Learner};
use crate::train::targets::LabelledGame;

struct PatternInputs<G: Game> {
    patterns: Box<dyn Patterns<G>>,
    mirrors: Arc<Mirrors>,
    moves: Vec<Action>,
    ends: Vec<u32>,
}

pub fn inputs<G: Game>(game: &G, config: &Config) -> Result<Box<dyn Inputs<G>>> {
    let patterns = game.patterns(&config.plan(game.spec()))?;
    let mirrors = Arc::new(Mirrors::new(&*patterns));
    Ok(Box::new(PatternInputs { patterns, mirrors, moves: Vec::new(), ends: Vec::new() }))
}

impl<G: Game> PatternInputs<G> {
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
        let first_prior = examples.priors.len();
        for sample in samples.detours.iter().chain(samples.line.iter().rev()) {
            let (state, start) = (&sample.state, examples.features.len());
            self.patterns.features(state, &mut examples.features);
            self.mirrors.value.fold(&mut examples.features[start..]);
            examples.values.push(ValueExample {
                features: Span::new(start, examples.features.len()),
                stage: self.patterns.stage(state),
                target: sample.value.0 / self.patterns.scale(state),
            });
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
