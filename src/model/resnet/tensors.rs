//! A net's weights as named tensors.

use safetensors::{Dtype, SafeTensors};

use super::{Net, Shape};
use crate::game::Unit;
use crate::model::Tensor;
use crate::{Error, Result};

const POINTS_SCALE: &str = "value.scale";
/// No trained weight comes near this.
const LARGEST_WEIGHT: f32 = 1e9;

impl Net {
    pub(crate) fn tensors(&self) -> Vec<Tensor> {
        let mut tensors = Vec::new();
        for layer in self.shape.layers() {
            tensors.push(floats(format!("{}.weight", layer.name), &layer.shape, &self.parameters[layer.weight]));
            tensors.push(floats(format!("{}.bias", layer.name), &layer.shape[..1], &self.parameters[layer.bias]));
        }
        tensors.extend(self.points_scale.map(|scale| floats(POINTS_SCALE.into(), &[1], &[scale])));
        tensors
    }

    pub(crate) fn from_tensors(file: &SafeTensors<'_>, shape: Shape, unit: Unit) -> Result<Self> {
        shape.check().map_err(|error| error.at("metadata `net`"))?;
        let mut parameters = Vec::new();
        for layer in shape.layers() {
            parameters.extend(read(file, &format!("{}.weight", layer.name), &layer.shape)?);
            parameters.extend(read(file, &format!("{}.bias", layer.name), &layer.shape[..1])?);
        }
        let points_scale = if unit == Unit::Points { Some(read(file, POINTS_SCALE, &[1])?[0]) } else { None };
        let net = Self::new(shape, parameters, points_scale);
        // A layer left out without a word would give other values than its writer's.
        let known = net.tensors();
        match file.names().into_iter().find(|&name| known.iter().all(|tensor| tensor.name != name)) {
            Some(name) => Err(bad_tensor(&crate::input::excerpt(name), "is no part of the net that `net` describes")),
            None => Ok(net),
        }
    }

    /// Whether a file with these parameters would open.
    pub(crate) fn is_sound(parameters: &[f32]) -> bool {
        parameters.iter().all(|value| value.abs() < LARGEST_WEIGHT)
    }
}

fn floats(name: String, shape: &[usize], values: &[f32]) -> Tensor {
    let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    Tensor { name, dtype: Dtype::F32, shape: shape.into(), bytes }
}

fn bad_tensor(name: &str, problem: &str) -> Error {
    Error::input(format!("the tensor `{name}` {problem}; export or train the model again"))
}

fn read(file: &SafeTensors<'_>, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
    let tensor = file.tensor(name).ok().filter(|tensor| tensor.dtype() == Dtype::F32 && tensor.shape() == shape);
    let tensor = tensor.ok_or_else(|| bad_tensor(name, &format!("must be there, as float32 of shape {shape:?}")))?;
    let values: Vec<f32> = tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    if Net::is_sound(&values) { Ok(values) } else { Err(bad_tensor(name, "holds NaN or a huge number")) }
}
