//! A sparse model's examples.
//!
//! A position's features are those of its patterns, with one index for all mirror images. With a net, its bits follow:
//! each byte of them that is not zero, with the byte as its count. A move's one feature is then its action, and the stage
//! counts through the net's stages and then the table's.

use std::sync::Arc;

use crate::game::{Action, Feature, Game, Guide, Plan, Unit, Value};
use crate::learner::SparseLearner;
use crate::mirrors::Mirrors;
use crate::model::sparse::{Encoder, Input, SparseGuide};
use crate::model::{Body, Kind, Model};
use crate::net::{Image, NetLearner};
use crate::train::config::{Config, Optimiser};
use crate::train::examples::{Examples, MoveTarget, Span, Trace, ValueExample};
use crate::train::kind::{Inputs, Learner};
use crate::train::targets::{Labelled, LabelledGame, PlayedMove};
use crate::{Error, Result};

struct SparseInputs<G: Game> {
    game: G,
    encoder: Encoder<G>,
    mirrors: Arc<Mirrors>,
    keeps_traces: bool,
    moves: Vec<Action>,
    ends: Vec<u32>,
}

pub fn inputs<G: Game>(game: &G, config: &Config) -> Result<Box<dyn Inputs<G>>> {
    let (model, design) = (&config.model, config.design());
    let encoder = match model.kind {
        Kind::Nnue => Encoder::new(game, Some(&design), &config.plan(game.spec())).map_err(|error| error.at("[model]")),
        _ => Encoder::new(game, None, &config.plan(game.spec())),
    }?;
    let has_head = encoder.form.is_some_and(|form| form.heads > 0);
    let keeps_traces = config.targets.refresh == Some(true);
    let refusals = [
        (
            keeps_traces && (game.players() == 2 || has_head),
            "`targets.refresh` is for a game of one player, and a model with no dense head; drop it",
        ),
        (
            config.learner.optimiser == Optimiser::Coherence && has_head,
            "`learner.optimiser`: coherence is for a model with no dense head; use adaptive",
        ),
        (
            encoder.patterns.is_none() && (model.stages.is_some() || !model.tuples.is_empty()),
            "`model.stages` and `model.tuples` are the table's; set model.table = true, or drop them",
        ),
        (
            model.sliding.is_some() && !design.has(Input::Tuples),
            "`model.sliding` is for tuples; add \"tuples\" to `model.inputs`, or drop it",
        ),
    ];
    if let Some((_, why)) = refusals.into_iter().find(|&(applies, _)| applies) {
        return Err(Error::input(why));
    }
    encoder.shape().map_or(Ok(()), |shape| NetLearner::check_size(shape, config))?;
    let mirrors = Arc::new(Mirrors::new(&encoder));
    let (moves, ends) = Default::default();
    Ok(Box::new(SparseInputs { game: game.clone(), encoder, mirrors, keeps_traces, moves, ends }))
}

impl<G: Game> SparseInputs<G> {
    /// Returns the scale of the model's output.
    fn add_value(&mut self, state: &G::State, value: Value, examples: &mut Examples) -> f32 {
        let (start, features) = (examples.features.len(), &mut examples.features);
        let patterns = self.encoder.patterns.as_mut();
        let (mut stage, scale) =
            patterns.map_or((0, 1.0), |patterns| (patterns.features_and_stage(state, features), patterns.scale(state)));
        self.mirrors.fold_values(features, start);
        if let Some(bits) = &mut self.encoder.bits {
            let (words, marks) = bits.read(state);
            let bytes = words.iter().flat_map(|word| word.to_le_bytes()).zip(self.mirrors.value.indices.len()..);
            features.extend(bytes.filter(|&(byte, _)| byte != 0).map(|(byte, at)| Feature::times(at, byte)));
            let design = &bits.shape.design;
            stage = bits.shape.stage(marks) + design.stages * if design.table { stage } else { 0 };
        }
        let features = Span::new(start, features.len());
        examples.values.push(ValueExample { features, stage, target: value.0 / scale });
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
        let (Some(patterns), None) = (&mut self.encoder.patterns, &self.encoder.bits) else {
            return examples.add_actions(prior);
        };
        if prior.len() < 2 {
            return;
        }
        let Examples { features, moves, priors, .. } = examples;
        let mut start = features.len();
        self.moves.clear();
        self.moves.extend(prior.iter().map(|&(action, _)| action));
        self.ends.clear();
        patterns.move_features(state, &self.moves, features, &mut self.ends);
        self.mirrors.prior.fold(&mut features[start..]);
        priors.push(Span::new(moves.len(), moves.len() + prior.len()));
        for (&(_, probability), &end) in prior.iter().zip(&self.ends) {
            moves.push(MoveTarget { features: Span::new(start, end as usize), probability });
            start = end as usize;
        }
    }
}

impl<G: Game> Inputs<G> for SparseInputs<G> {
    fn fork(&self) -> Box<dyn Inputs<G>> {
        let (game, encoder, mirrors) = (self.game.clone(), self.encoder.fork(), self.mirrors.clone());
        Box::new(Self { game, encoder, mirrors, moves: Vec::new(), ends: Vec::new(), ..*self })
    }

    fn describe(&self) -> (Plan, Unit) {
        let plan = self.encoder.patterns.as_ref().map(|patterns| patterns.plan());
        (plan.unwrap_or_else(|| Plan::new(self.game.spec())), self.encoder.unit)
    }

    /// Encodes the detours from the first to the last, and then the game's own positions from the last to the
    /// first. In that order neighbours differ little, so incremental features have little to update.
    fn encode(&mut self, samples: &LabelledGame<G>, examples: &mut Examples) {
        let (first_prior, mut is_last) = (examples.priors.len(), true);
        for (index, sample) in samples.detours.iter().chain(samples.line.iter().rev()).enumerate() {
            match sample.played {
                None => _ = self.add_value(&sample.state, sample.value, examples),
                Some(played) => {
                    let is_added = self.add_afterstate(sample, played, is_last, examples);
                    is_last &= !is_added || index < samples.detours.len();
                }
            }
            self.add_prior(&sample.state, sample.prior.of(&samples.priors), examples);
        }
        // A net's priors stay beside their values.
        if self.encoder.bits.is_none() {
            examples.priors[first_prior..].reverse();
        }
    }

    /// Laying out tuples takes a while, so a model with the run's own features gets a copy of them.
    fn guide(&self, model: &Model) -> Result<Box<dyn Guide<G>>> {
        if let Body::Sparse(weights) = model.body()
            && self.describe().0.has_tuples_of(&model.info().plan)
            && weights.fits(&self.encoder)
        {
            return Ok(Box::new(SparseGuide::new(self.encoder.fork(), weights.clone())));
        }
        model.guide(&self.game)
    }

    fn learner(&self, config: &Config) -> Result<Box<dyn Learner>> {
        let (encoder, mirrors) = (&self.encoder, self.mirrors.clone());
        let net = encoder.bits.as_ref().map(|bits| {
            let images = self.game.symmetries().into_iter();
            let images = images.map(|symmetry| Image { bits: bits.image(&symmetry), actions: symmetry.actions });
            NetLearner::new(
                &bits.shape,
                &bits.parts,
                images.collect(),
                mirrors.value.indices.len(),
                encoder.unit,
                config,
            )
        });
        Ok(Box::new(SparseLearner::new(
            self.describe().0,
            encoder.form,
            (encoder.unit, encoder.gain),
            net,
            mirrors,
            config,
        )))
    }
}
