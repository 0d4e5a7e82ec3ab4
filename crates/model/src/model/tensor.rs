//! Named arrays, as model files hold them.

use safetensors::{Dtype, SafeTensors};

use crate::{Error, Result};

/// No trained weight comes near this, and below it no sum of weights can overflow a float.
pub const LARGEST_FLOAT: f32 = 1e9;

/// A named array, with its elements little-endian in row-major order.
pub struct Tensor {
    pub name: String,
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub bytes: Vec<u8>,
}

impl Tensor {
    pub fn integers(name: &str, shape: &[usize], values: impl IntoIterator<Item = i16>) -> Self {
        Self {
            name: name.into(),
            dtype: Dtype::I16,
            shape: shape.into(),
            bytes: values.into_iter().flat_map(i16::to_le_bytes).collect(),
        }
    }

    pub fn floats(name: &str, shape: &[usize], values: impl IntoIterator<Item = f32>) -> Self {
        Self {
            name: name.into(),
            dtype: Dtype::F32,
            shape: shape.into(),
            bytes: values.into_iter().flat_map(f32::to_le_bytes).collect(),
        }
    }
}

pub(super) fn bad_tensor(name: &str, problem: &str) -> Error {
    Error::input(format!("the tensor `{name}` {problem}; export or train the model again"))
}

/// A tensor's bytes, if it has this type and shape.
fn read<'a>(file: &SafeTensors<'a>, name: &str, (dtype, word): (Dtype, &str), shape: &[usize]) -> Result<&'a [u8]> {
    let tensor = file.tensor(name).ok().filter(|tensor| tensor.dtype() == dtype && tensor.shape() == shape);
    Ok(tensor.ok_or_else(|| bad_tensor(name, &format!("must be there, as {word} of shape {shape:?}")))?.data())
}

/// The shape that the file gives a tensor; empty if it has none of that name.
pub(super) fn shape_of(file: &SafeTensors<'_>, name: &str) -> Vec<usize> {
    file.tensor(name).map(|tensor| tensor.shape().to_vec()).unwrap_or_default()
}

pub(super) fn read_integers(file: &SafeTensors<'_>, name: &str, shape: &[usize]) -> Result<Vec<i16>> {
    Ok(read(file, name, (Dtype::I16, "int16"), shape)?
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| i16::from_le_bytes(bytes))
        .collect())
}

pub(super) fn read_floats(file: &SafeTensors<'_>, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
    let values: Vec<f32> = read(file, name, (Dtype::F32, "float32"), shape)?
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes))
        .collect();
    if values.iter().all(|value| value.abs() < LARGEST_FLOAT) {
        Ok(values)
    } else {
        Err(bad_tensor(name, "holds NaN or a huge number"))
    }
}
