//! What a model itself makes of positions, with no search, and the inputs that its exports take.

use serde::Serialize;

use super::{Games, Setup};
use crate::dynamic::{DynGame, DynState, ValueSource};
use crate::game::{Action, Feature, Game, Patterns, Random};
use crate::model::Model;
use crate::softmax::softmax;
use crate::{Error, Result, Stop};

/// The positions times the size of an observation and the actions. All are held in memory.
const LARGEST_JOB: usize = 1 << 24;
/// A random sample takes about one in this many of the positions that its games pass through.
const SPACING: usize = 4;
/// Random moves stay this near the play so far, where a game has such a notion, so that pieces meet.
const RADIUS: usize = 1;

/// The positions to predict.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sample {
    /// These, which must be unfinished. Their own `game` is not read.
    Listed(Vec<Setup>),
    /// Positions from seeded random games.
    Random {
        /// How many.
        count: usize,
        /// The seed of the games.
        seed: u64,
    },
}

/// What to ask a model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PredictSettings {
    /// The positions.
    pub sample: Sample,
    /// Their game; `None` for the one that the model was trained on.
    pub game: Option<String>,
    /// Whether to fill in [`Prediction::observation`] and [`Prediction::features`].
    pub inputs: bool,
}

impl PredictSettings {
    /// Values and priors alone, in the model's own game.
    pub fn new(sample: Sample) -> Self {
        Self { sample, game: None, inputs: false }
    }
}

/// A model's opinion of one position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The position in the game's notation.
    pub position: String,
    /// For the player to move, in the model's unit.
    pub value: f32,
    /// The names of the legal moves. The next three lists are in the same order.
    pub legal: Vec<String>,
    /// Their action ids.
    pub actions: Vec<Action>,
    /// Their logits.
    pub logits: Vec<f32>,
    /// The softmax of those.
    pub priors: Vec<f32>,
    /// Flat `[planes, rows, cols]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observation: Option<Vec<u8>>,
    /// What a pattern model looks at, or an nnue's table.
    #[serde(flatten)]
    pub features: Option<Features>,
}

/// The active features of a position and of its legal moves.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Features {
    /// Which set of value weights applies.
    pub stage: usize,
    /// What the model's output is multiplied by.
    pub scale: f32,
    /// Indices into the stage's table.
    pub features: Vec<u32>,
    /// How often each occurs.
    pub counts: Vec<u8>,
    /// For each legal move, indices into the prior's table.
    pub move_features: Vec<Vec<u32>>,
    /// How often each occurs.
    pub move_counts: Vec<Vec<u8>>,
}

/// The value and the prior of `model` in each position.
///
/// # Errors
/// A game that the model cannot play, a bad or finished position, too many, or an interruption.
pub fn predict(games: &Games, model: &Model, settings: &PredictSettings, stop: &Stop) -> Result<Vec<Prediction>> {
    let game = super::models::game_for(games, model, settings.game.as_deref())?;
    let facts = game.facts();
    let most = (LARGEST_JOB / (facts.observation_shape.iter().product::<usize>() + facts.actions + 64)).max(1);
    let count = match &settings.sample {
        Sample::Listed(setups) => setups.len(),
        Sample::Random { count, .. } => *count,
    };
    if !(1..=most).contains(&count) {
        return Err(Error::input(format!(
            "{count} positions were asked for; in this game, ask for 1 to {most} at a time"
        )));
    }
    let mut guide = game.guide(ValueSource::Model(model))?;
    let mut features = if settings.inputs { game.features(model)? } else { None };
    let states = match &settings.sample {
        Sample::Listed(setups) => setups.iter().map(|setup| setup.play_in(&*game)).collect::<Result<_>>()?,
        &Sample::Random { count, seed } => random_positions(&*game, count, &mut Random::new(seed))?,
    };
    let predict = |state: Box<dyn DynState>| {
        stop.check()?;
        let (actions, mut logits) = (state.moves(), Vec::new());
        if state.to_move().is_none() {
            return Err(Error::input("the game is already over, and a model values only unfinished positions"));
        }
        let value = guide.evaluate(&*state, &actions, &mut logits)?.0;
        let mut priors = logits.clone();
        softmax(&mut priors);
        let observation = settings.inputs.then(|| state.observation().into_iter().map(|mark| mark as u8).collect());
        Ok(Prediction {
            position: state.position(),
            value,
            legal: game.move_names(&actions),
            features: features.as_mut().map(|read| read(&*state)),
            actions,
            logits,
            priors,
            observation,
        })
    };
    states.into_iter().map(predict).collect()
}

/// Ends with a finished position if the game has no other to start from.
fn random_positions(game: &dyn DynGame, count: usize, random: &mut Random) -> Result<Vec<Box<dyn DynState>>> {
    let (mut states, mut state) = (Vec::new(), game.start());
    state.reset_with(random);
    while states.len() < count {
        if state.to_move().is_none() {
            states.push(state);
            break;
        }
        if random.below(SPACING) == 0 {
            states.push(state.fork());
        }
        if state.step_and_roll(random.pick(&state.nearby_moves(RADIUS)), random)?.terminated {
            state.reset_with(random);
        }
    }
    Ok(states)
}

impl Features {
    #[doc(hidden)]
    pub fn new<G: Game>(patterns: &mut dyn Patterns<G>, state: &G::State, moves: &[Action]) -> Self {
        let (mut of_position, mut of_moves, mut ends) = (Vec::new(), Vec::new(), vec![0]);
        patterns.features(state, &mut of_position);
        patterns.move_features(state, moves, &mut of_moves, &mut ends);
        let split = |features: &[Feature]| -> (Vec<u32>, Vec<u8>) {
            features.iter().map(|feature| (feature.index() as u32, feature.count())).unzip()
        };
        let (features, counts) = split(&of_position);
        let (move_features, move_counts) =
            ends.windows(2).map(|ends| split(&of_moves[ends[0] as usize..ends[1] as usize])).unzip();
        Self {
            stage: patterns.stage(state),
            scale: patterns.scale(state),
            features,
            counts,
            move_features,
            move_counts,
        }
    }
}
