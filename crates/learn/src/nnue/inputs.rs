//! An nnue's examples.
//!
//! A position's features are those of its patterns, and then its bits: each byte of them that is not
//! zero, with the byte as its count. A move's one feature is its action. The stage counts through the
//! net's stages and then the table's.

use std::sync::Arc;

use super::learner::{Image, NnueLearner};
use crate::game::{Feature, Game, Guide, Plan, Unit};
use crate::model::nnue::{Design, Encoder, Input, NnueGuide};
use crate::model::{Body, Model};
use crate::pattern::Folding;
use crate::train::config::Config;
use crate::train::examples::{Examples, Span, ValueExample};
use crate::train::kind::{Inputs, Learner};
use crate::train::targets::LabelledGame;
use crate::{Error, Result};

struct NnueInputs<G: Game> {
    game: G,
    encoder: Encoder<G>,
    mirrors: Arc<Folding>,
    /// Which features are left out, so that their weights stay zero. On a large board most tuples
    /// see only empty cells, and hundreds of such steps at once would throw the net off.
    blank: Arc<[bool]>,
}

pub fn inputs<G: Game>(game: &G, config: &Config) -> Result<Box<dyn Inputs<G>>> {
    let model = &config.model;
    let design = Design {
        inputs: model.inputs.clone().unwrap_or(vec![Input::Observation, Input::Moves]),
        table: model.table.unwrap_or(false),
        width: model.width.unwrap_or(128),
        hidden: model.hidden.unwrap_or(16),
        stages: model.heads.unwrap_or(1),
    };
    let encoder = Encoder::new(game, &design, &config.plan(game.spec())).map_err(|error| error.at("[model]"))?;
    let mirrors = match &encoder.patterns {
        Some(patterns) => Folding::of_values(&**patterns),
        None if model.stages.is_none() && model.tuples.is_empty() => Folding::default(),
        None => {
            return Err(Error::input(
                "`model.stages` and `model.tuples` are the table's; set model.table = true, or drop them",
            ));
        }
    };
    let mut blank = vec![false; mirrors.len()];
    if design.has(Input::Tuples) {
        let blueprint = encoder.patterns.as_ref().and_then(|patterns| patterns.blueprint());
        blueprint.iter().flat_map(|blueprint| blueprint.blank_features()).for_each(|feature| blank[feature] = true);
    } else if model.sliding.is_some() {
        return Err(Error::input("`model.sliding` is for tuples; add \"tuples\" to `model.inputs`, or drop it"));
    }
    Ok(Box::new(NnueInputs { game: game.clone(), encoder, mirrors: Arc::new(mirrors), blank: blank.into() }))
}

impl<G: Game> Inputs<G> for NnueInputs<G> {
    fn fork(&self) -> Box<dyn Inputs<G>> {
        let (mirrors, blank) = (self.mirrors.clone(), self.blank.clone());
        Box::new(Self { game: self.game.clone(), encoder: self.encoder.fork(), mirrors, blank })
    }

    fn describe(&self) -> (Plan, Unit) {
        (
            self.encoder.patterns.as_ref().map_or_else(|| Plan::new(self.game.spec()), |patterns| patterns.plan()),
            self.encoder.unit,
        )
    }

    fn encode(&mut self, samples: &LabelledGame<G>, examples: &mut Examples) {
        for sample in samples.detours.iter().chain(samples.line.iter().rev()) {
            let (state, start, features) = (&sample.state, examples.features.len(), &mut examples.features);
            let (table_stage, scale) = self.encoder.patterns.as_mut().map_or((0, 1.0), |patterns| {
                patterns.features(state, features);
                (patterns.stage(state), patterns.scale(state))
            });
            features.extract_if(start.., |feature| self.blank[feature.index()]).for_each(drop);
            self.mirrors.fold(&mut features[start..]);
            let (words, marks) = self.encoder.read(state);
            let bytes = words.iter().flat_map(|word| word.to_le_bytes()).zip(self.mirrors.len()..);
            features.extend(bytes.filter(|&(byte, _)| byte != 0).map(|(byte, at)| Feature::times(at, byte)));
            let shape = &self.encoder.shape;
            let stage = shape.stage(marks) + shape.design.stages * if shape.design.table { table_stage } else { 0 };
            examples.values.push(ValueExample {
                features: Span::new(start, features.len()),
                stage,
                target: sample.value.0 / scale,
            });
            examples.add_actions(sample.prior.of(&samples.priors));
        }
    }

    fn guide(&self, model: &Model) -> Result<Box<dyn Guide<G>>> {
        match model.body() {
            Body::Nnue(net) if net.shape == self.encoder.shape => {
                Ok(Box::new(NnueGuide::new(&self.game, self.encoder.fork(), net.clone())))
            }
            _ => model.guide(&self.game),
        }
    }

    fn learner(&self, config: &Config) -> Result<Box<dyn Learner>> {
        let images = self
            .game
            .symmetries()
            .into_iter()
            .map(|symmetry| Image { bits: self.encoder.image(&symmetry), actions: symmetry.actions });
        let (Encoder { shape, parts, .. }, (plan, unit)) = (&self.encoder, self.describe());
        Ok(Box::new(NnueLearner::new(shape, parts, images.collect(), &self.mirrors, (plan, unit), config)?))
    }
}
