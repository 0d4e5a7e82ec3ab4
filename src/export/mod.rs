//! A model's weights in formats that other tools read. `docs/export.md` specifies them.

mod format;
mod npz;

pub use format::Format;

use crate::Result;
use crate::model::Model;

/// The bytes of a file in `format` that holds the whole of `model`.
///
/// # Errors
/// If the model cannot be encoded.
pub fn encode(model: &Model, format: Format) -> Result<Vec<u8>> {
    match format {
        Format::Safetensors => model.to_bytes(),
        Format::Npz => npz::encode(&model.tensors(), &model.metadata()),
    }
}
