//! The model files that players' specs name.

use std::path::Path;

use crate::model::Model;
use crate::players::MODEL_KEYS;
use crate::{Result, Spec};

/// Models, each with its name in the specs.
pub(crate) type Models = Vec<(String, Model)>;

/// Each file once. A relative path is tried from `base` first, and then from the working folder.
/// Those that are `loaded` already are shared.
pub(crate) fn model_files(players: &[String], base: &Path, loaded: &[(String, Model)]) -> Result<Models> {
    let mut models = Models::new();
    for player in players {
        let spec = Spec::parse("player", player)?;
        for name in MODEL_KEYS.iter().filter_map(|key| spec.text(key)) {
            let load = || match loaded.iter().find(|(known, _)| known == name) {
                Some((_, model)) => Ok(model.clone()),
                None => Model::load(base.join(name)).or_else(|_| Model::load(name)),
            };
            // A name that is no file is a built-in one.
            if !name.eq_ignore_ascii_case("learned")
                && models.iter().all(|(known, _)| known != name)
                && let Ok(model) = load()
            {
                models.push((name.into(), model));
            }
        }
    }
    Ok(models)
}

/// A checksum of the weights, without the metadata.
pub(super) fn checksum(model: &Model) -> String {
    let mut checksum = crc32fast::Hasher::new();
    model.tensors().iter().for_each(|tensor| checksum.update(&tensor.bytes));
    format!("{:08x}", checksum.finalize())
}
