//! NumPy's `.npz`: a zip archive of `.npy` files, none of which needs pickle.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use safetensors::Dtype;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::model::Tensor;
use crate::{Error, Result};

/// The magic string and version 1.0.
const NPY_MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// An array's data starts at a multiple of this.
const NPY_ALIGNMENT: usize = 64;

/// One array for each tensor, and `metadata`, a string that holds a JSON object.
pub(crate) fn encode(tensors: &[Tensor], metadata: &BTreeMap<String, String>) -> Result<Vec<u8>> {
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
    let text = serde_json::json!(metadata).to_string();
    let utf32: Vec<u8> = text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    add(&mut archive, "metadata", &format!("<U{}", utf32.len() / 4), &[], &utf32)?;
    Ok(archive.finish().map_err(failure)?.into_inner())
}

fn add(archive: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str, dtype: &str, shape: &[usize], data: &[u8]) -> Result<()> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    archive.start_file(format!("{name}.npy"), options).map_err(failure)?;
    archive.write_all(&npy_header(dtype, shape)).and_then(|()| archive.write_all(data)).map_err(failure)
}

fn npy_header(dtype: &str, shape: &[usize]) -> Vec<u8> {
    let shape: String = shape.iter().map(|side| format!("{side},")).collect();
    let fields = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}");
    let before = NPY_MAGIC.len() + size_of::<u16>();
    let length = (before + fields.len() + 1).next_multiple_of(NPY_ALIGNMENT) - before;
    let padded = format!("{fields:<width$}\n", width = length - 1);
    [NPY_MAGIC, &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot encode the model as npz: {cause}"))
}
