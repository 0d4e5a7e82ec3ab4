//! NumPy's `.npz`: a zip archive of `.npy` files, none of which needs pickle.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::iter::repeat;

use ndarray_npy::npy::header::{Header, Layout};
use safetensors::Dtype;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::model::Tensor;
use crate::{Error, Result};

/// One array for each tensor, and `metadata`, a string that holds a JSON object.
pub fn encode(tensors: &[Tensor], metadata: &BTreeMap<String, String>) -> Result<Vec<u8>> {
    encode_with_positions(tensors, &[], metadata)
}

/// As [`encode`], with `positions` as an array of UTF-8 byte strings if there are any.
pub fn encode_with_positions(
    tensors: &[Tensor],
    positions: &[String],
    metadata: &BTreeMap<String, String>,
) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for tensor in tensors {
        let dtype = match tensor.dtype {
            Dtype::BOOL => "|b1",
            Dtype::U8 => "|u1",
            Dtype::I16 => "<i2",
            Dtype::I32 => "<i4",
            Dtype::F32 => "<f4",
            other => return Err(failure(format!("`{}` has the type {other}", tensor.name))),
        };
        add(&mut archive, &tensor.name, dtype, &tensor.shape, &tensor.bytes)?;
    }
    if let Some(width) = positions.iter().map(String::len).max() {
        let padded: Vec<u8> = positions.iter().flat_map(|text| text.bytes().chain(repeat(0)).take(width)).collect();
        add(&mut archive, "positions", &format!("|S{width}"), &[positions.len()], &padded)?;
    }
    let text = serde_json::json!(metadata).to_string();
    let utf32: Vec<u8> = text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    add(&mut archive, "metadata", &format!("<U{}", utf32.len() / 4), &[], &utf32)?;
    Ok(archive.finish().map_err(failure)?.into_inner())
}

fn add(archive: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str, dtype: &str, shape: &[usize], data: &[u8]) -> Result<()> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    archive.start_file(format!("{name}.npy"), options).map_err(failure)?;
    let type_descriptor = format!("'{dtype}'").parse().map_err(failure)?;
    Header { type_descriptor, layout: Layout::Standard, shape: shape.into() }.write(&mut *archive).map_err(failure)?;
    archive.write_all(data).map_err(failure)
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot encode the model as npz: {cause}"))
}
