//! A resnet's inputs: observations and legal actions.

use super::learner::ResnetLearner;
use super::network::BurnGuide;
use crate::Result;
use crate::game::{Game, Guide, Plan, Random, Seat, Stream, Unit};
use crate::model::resnet::ResnetShape;
use crate::model::{Body, Model};
use crate::train::config::{Config, Processor};
use crate::train::examples::Examples;
use crate::train::kind::{Inputs, Learner};
use crate::train::packed::add_example;
use crate::train::targets::LabelledGame;

const CHANNELS: usize = 32;
const BLOCKS: usize = 2;

#[derive(Clone)]
struct ResnetInputs<G> {
    game: G,
    plan: Plan,
    processor: Processor,
}

pub fn inputs<G: Game>(game: &G, config: &Config) -> Box<dyn Inputs<G>> {
    let (plan, processor) = (config.plan(game.spec()), config.learner.device.unwrap_or_default());
    Box::new(ResnetInputs { game: game.clone(), plan, processor })
}

impl<G: Game> Inputs<G> for ResnetInputs<G> {
    fn fork(&self) -> Box<dyn Inputs<G>> {
        Box::new(self.clone())
    }

    fn describe(&self) -> (Plan, Unit) {
        (self.plan.clone(), if self.game.players() == 1 { Unit::Points } else { Unit::Logit })
    }

    fn encode(&mut self, samples: &LabelledGame<G>, examples: &mut Examples) {
        let inputs = self.game.observation_shape().iter().product();
        let (mut observation, mut legal) = (vec![0.0; inputs], Vec::new());
        for sample in samples.line.iter().chain(&samples.detours) {
            self.game.observe(&sample.state, &mut observation);
            self.game.moves(&sample.state, &mut legal);
            let mut bits = vec![0; (inputs + self.game.actions()).div_ceil(8)];
            let marked = (0..inputs).filter(|&input| observation[input] != 0.0);
            marked
                .chain(legal.iter().map(|&action| inputs + usize::from(action)))
                .for_each(|bit| bits[bit / 8] |= 1 << (bit % 8));
            add_example(examples, &bits, sample.value.0, sample.prior.of(&samples.priors));
        }
    }

    fn guide(&self, model: &Model) -> Result<Box<dyn Guide<G>>> {
        match (model.body(), self.processor) {
            (Body::Resnet(net), Processor::Gpu) => Ok(Box::new(BurnGuide::new(&self.game, net, self.processor)?)),
            _ => model.guide(&self.game),
        }
    }

    fn learner(&self, config: &Config) -> Result<Box<dyn Learner>> {
        let game = &self.game;
        let shape =
            ResnetShape::new(game, config.model.channels.unwrap_or(CHANNELS), config.model.blocks.unwrap_or(BLOCKS));
        shape.check().map_err(|error| error.at("[model]"))?;
        let points_scale = (game.players() == 1).then(|| points_scale(game, config.seed));
        Ok(Box::new(ResnetLearner::new(shape, game.symmetries(), points_scale, config)?))
    }
}

/// A quarter of a random game's points. Below it a net's error counts in points, and above it
/// as a share of the value.
fn points_scale<G: Game>(game: &G, seed: u64) -> f32 {
    const GAMES: usize = 16;
    let mut random = Random::derived(seed, Stream::Learner, 2);
    let points = (0..GAMES).map(|_| {
        let mut state = game.start(&mut random);
        game.playout(&mut state, &mut random, &mut Vec::new());
        game.score(&state).margin(Seat::First).unsigned_abs() as f32
    });
    (points.sum::<f32>() / GAMES as f32 / 4.0).max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Value;
    use crate::games::othello::Othello;
    use crate::train::examples::Span;
    use crate::train::packed::Batch;
    use crate::train::targets::Labelled;

    /// The truth is the game that is played with the images of the moves.
    #[test]
    fn targets_are_mirrored_with_the_board() {
        let game = Othello::<u64>::new(6, 6).unwrap();
        let (mut random, mut moves, mut observation) = (Random::new(3), Vec::new(), vec![0.0; 108]);
        let start = game.start(&mut random);
        for symmetry in game.symmetries() {
            let text: Vec<char> = game.position(&start).replace('/', "").chars().collect();
            let mut image = text.clone();
            (0..36).for_each(|cell| image[symmetry.cells[cell]] = text[cell]);
            let (mut state, mut twin) = (start, game.parse_position(&String::from_iter(image)).unwrap());
            let (mut inputs, mut examples) = (inputs(&game, &Config::default()), Examples::default());
            while game.to_move(&state).is_some() {
                game.moves(&state, &mut moves);

                let action = random.pick(&moves);
                let line = vec![Labelled::new(state, Value(0.0), Span(0, 1))];
                inputs.encode(&LabelledGame { line, detours: Vec::new(), priors: vec![(action, 1.0)] }, &mut examples);
                let (mut batch, mirrored) = (Batch::default(), symmetry.actions[usize::from(action)]);
                batch.add(&examples, examples.values.len() - 1, &symmetry);

                game.moves(&twin, &mut moves);
                game.observe(&twin, &mut observation);
                assert_eq!(batch.observations, observation);
                assert_eq!(batch.masks, (0..37).map(|id| moves.contains(&id)).collect::<Vec<_>>());
                assert_eq!(batch.policies, (0..37).map(|id| f32::from(id == mirrored)).collect::<Vec<_>>());
                game.play(&mut state, action);
                game.play(&mut twin, mirrored);
            }
        }
    }
}
