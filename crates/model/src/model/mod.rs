//! Learned models: a value for minimax and a prior for Monte-Carlo search.

mod file;
mod locate;
mod probcut;
pub mod resnet;
mod shipped;
pub mod sparse;
pub mod tensor;

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use locate::{MODEL_FILE, snapshot_path, snapshots};
pub use probcut::{ProbCut, Regression};
pub use tensor::Tensor;

use crate::game::{Game, Guide, Plan, Unit, check_same_checksum, check_same_rules};
use crate::{Error, Result};
use resnet::{Net, ResnetGuide};
use sparse::{Encoder, Sparse, SparseGuide};

/// The kinds of model, as configs and model files name them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Pattern,
    Resnet,
    Nnue,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// A trained model. Clones share the weights.
#[derive(Clone, Debug)]
pub struct Model {
    info: Arc<Info>,
    body: Body,
    /// `None` until training has ended, and in a file that stores no fit.
    pub probcut: Option<Arc<ProbCut>>,
}

/// A model's weights, by its kind.
#[derive(Clone, Debug)]
pub enum Body {
    Sparse(Arc<Sparse>),
    Resnet(Arc<Net>),
}

/// What a model is, and where it came from.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Info {
    /// `pattern`, `nnue` or `resnet`.
    pub kind: String,
    /// The game that it was trained on, and a pattern model's features.
    pub plan: Plan,
    /// What its value means. The value is always for the player to move.
    pub unit: Unit,
    /// The TOML config that remakes it.
    pub config: String,
    /// What training it took, with that of the models that it started from.
    pub cost: Cost,
}

/// The work that went into a model. Progress matches are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    /// Self-play games.
    pub games: u64,
    /// Positions that gave a value target.
    pub positions: u64,
    /// Wall-clock time.
    pub seconds: f64,
    /// CPU time, over all threads.
    pub cpu_seconds: f64,
}

impl std::ops::Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            games: self.games.saturating_add(other.games),
            positions: self.positions.saturating_add(other.positions),
            seconds: self.seconds + other.seconds,
            cpu_seconds: self.cpu_seconds + other.cpu_seconds,
        }
    }
}

impl Model {
    pub fn new(info: Info, body: Body) -> Self {
        Self { info: Arc::new(info), body, probcut: None }
    }

    /// Opens the model that a spec names, and checks that it can play `game`. `reference` is
    /// `learned`, or anything that [`load`](Self::load) takes.
    ///
    /// # Errors
    /// A missing or damaged file, or a model for another game or board.
    pub fn open<G: Game>(game: &G, reference: &str) -> Result<Self> {
        if reference.eq_ignore_ascii_case("learned") {
            return shipped::find(&game.spec(), &|model| model.check(game).is_ok());
        }
        let model = Self::load(reference)?;
        model.check(game).map_err(|error| error.at(reference))?;
        Ok(model)
    }

    /// Reads a model file, a run folder's model, or with `RUN@30s` the run's latest snapshot up
    /// to that CPU time.
    ///
    /// # Errors
    /// A missing or damaged file, or one from a newer version.
    pub fn load(reference: impl AsRef<Path>) -> Result<Self> {
        file::read(&locate::model_path(reference.as_ref())?)
    }

    /// Writes the model as a safetensors file, whole or not at all, in place of any file at `path`.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        crate::store::write_atomically(path.as_ref(), &self.to_bytes()?)
    }

    /// What the model is.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// The model's value and prior together, with scratch for one thread. It never fails.
    ///
    /// # Errors
    /// If the model cannot play `game`.
    pub fn guide<G: Game>(&self, game: &G) -> Result<Box<dyn Guide<G>>> {
        check_same_checksum(self.info.plan.rules_checksum.as_deref(), || game.rules_checksum())?;
        Ok(match &self.body {
            Body::Sparse(weights) => Box::new(SparseGuide::new(self.encoder(game, weights)?, weights.clone())),
            Body::Resnet(net) => {
                check_same_rules(&self.info.plan.game, &game.spec(), game.starts().start_keys())
                    .and_then(|()| net.check(game))
                    .map_err(|why| self.unfit(&game.spec(), &why))?;
                Box::new(ResnetGuide::new(game, net, self.info.unit))
            }
        })
    }

    /// The inputs of this model's `weights` in `game`. Tables may play other rules than their own, but no net does.
    pub fn encoder<G: Game>(&self, game: &G, weights: &Sparse) -> Result<Encoder<G>> {
        let (net, plan) = (weights.shape().map(|shape| &shape.design), &self.info.plan);
        let rules = net.map_or(Ok(()), |_| check_same_rules(&plan.game, &game.spec(), game.starts().start_keys()));
        let encoder =
            rules.and_then(|()| Encoder::new(game, net, plan)).map_err(|why| self.unfit(&game.spec(), &why))?;
        let move_features = encoder.layout().filter(|_| net.is_none()).map_or(0, |layout| layout.move_features);
        if weights.fits(&encoder) && weights.prior.weights.len() == move_features {
            return Ok(encoder);
        }
        Err(self.unfit(&game.spec(), &Error::input("its tensors do not have the sizes that the game's inputs need")))
    }

    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Whether one is a clone of the other.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.info, &other.info)
    }

    /// Whether it is a sparse model with a dense head.
    pub fn has_head(&self) -> bool {
        matches!(&self.body, Body::Sparse(weights) if weights.form().is_some_and(|form| form.heads > 0))
    }

    /// Refuses a game that the model cannot play.
    pub fn check<G: Game>(&self, game: &G) -> Result<()> {
        self.guide(game).map(drop)
    }

    fn unfit(&self, spec: &str, why: &Error) -> Error {
        Error::input(format!(
            "this model was trained on {} and cannot play {spec}: {why}; make one with `{}`",
            crate::input::excerpt(&self.info.plan.game),
            shipped::train_command(spec)
        ))
    }
}
