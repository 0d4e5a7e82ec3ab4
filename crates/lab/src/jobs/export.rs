//! Writing a model's weights to a file of the user's choice.

use std::path::PathBuf;

use serde::Serialize;

use super::Games;
use crate::export::Format;
use crate::model::Model;
use crate::store::OutFile;
use crate::{Error, Result};

/// Where and how to export.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExportSettings {
    /// The file to write. Its folder is created if need be.
    pub out: PathBuf,
    /// The format; `None` for the one that the file's extension names.
    pub format: Option<Format>,
    /// Whether to replace a file that exists.
    pub force: bool,
    /// The game that an ONNX graph or a C header is for; `None` for the one that the model was trained on.
    pub game: Option<String>,
}

impl ExportSettings {
    /// A new file, in the format that its extension names.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        Self { out: out.into(), format: None, force: false, game: None }
    }

    fn format(&self) -> Result<Format> {
        let out = self.out.display();
        match (self.format, Format::of_path(&self.out)) {
            // This also keeps a slip from replacing a model with a file that does not load as one.
            (Some(format), Some(named)) if format != named => {
                Err(Error::input(format!("{out} is named as {named}, but the format is {format}; change one of them")))
            }
            (Some(format), _) | (None, Some(format)) => Ok(format),
            (None, None) => Err(Error::input(format!(
                "the name {out} does not say the format; add --format, and choose from {}",
                Format::names().join(", ")
            ))),
        }
    }
}

/// A file that was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Export {
    /// Its path.
    pub path: String,
    /// Its format.
    pub format: Format,
    /// Its size.
    pub bytes: usize,
    /// The game that it is for.
    pub game: String,
}

/// Writes `model` to a file, whole or not at all.
///
/// # Errors
/// A format that is unknown or at odds with the file's name or the model, a game that the model
/// cannot play, a file that exists without [`force`](ExportSettings::force), or a failure to write.
pub fn export(games: &Games, model: &Model, settings: &ExportSettings) -> Result<Export> {
    let out = &settings.out;
    let file = OutFile::claim(out, settings.force)?;
    let format = settings.format()?;
    let game = super::models::game_for(games, model, settings.game.as_deref())?;
    let bytes = game.export_source(model)?.encode(format, &out.file_stem().unwrap_or_default().to_string_lossy())?;
    file.write(&bytes)?;
    Ok(Export { path: out.display().to_string(), format, bytes: bytes.len(), game: game.spec() })
}
