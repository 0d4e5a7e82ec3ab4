//! The arguments that name a model.

use super::Context;
use crate::model::Model;
use crate::{Result, jobs};

#[derive(clap::Args)]
pub(super) struct ModelArgs {
    /// A model file, a run folder, RUN@30s for a snapshot, or `learned` with --game
    model: String,
    /// The game that the model must play; it says which `learned` is meant
    #[arg(long)]
    pub(super) game: Option<String>,
}

impl ModelArgs {
    pub(super) fn open(&self, context: &Context) -> Result<Model> {
        jobs::open_model(&context.games, &self.model, self.game.as_deref())
    }
}
