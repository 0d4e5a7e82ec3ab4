//! A net's weights as named tensors.

use safetensors::SafeTensors;

use super::{Net, ResnetShape};
use crate::Result;
use crate::game::Unit;
use crate::model::tensor::{LARGEST_FLOAT, Tensor, bad_tensor, read_floats};

const POINTS_SCALE: &str = "value.scale";

impl Net {
    pub fn tensors(&self) -> Vec<Tensor> {
        let mut tensors = Vec::new();
        for layer in self.shape.layers() {
            tensors.push(Tensor::floats(
                &format!("{}.weight", layer.name),
                &layer.shape,
                self.parameters[layer.weight].to_vec(),
            ));
            tensors.push(Tensor::floats(
                &format!("{}.bias", layer.name),
                &layer.shape[..1],
                self.parameters[layer.bias].to_vec(),
            ));
        }
        tensors.extend(self.points_scale.map(|scale| Tensor::floats(POINTS_SCALE, &[1], [scale])));
        tensors
    }

    pub fn from_tensors(file: &SafeTensors<'_>, shape: ResnetShape, unit: Unit) -> Result<Self> {
        shape.check().map_err(|error| error.at("metadata `net`"))?;
        let mut parameters = Vec::new();
        for layer in shape.layers() {
            parameters.extend(read_floats(file, &format!("{}.weight", layer.name), &layer.shape)?);
            parameters.extend(read_floats(file, &format!("{}.bias", layer.name), &layer.shape[..1])?);
        }
        let points_scale = if unit == Unit::Points { Some(read_floats(file, POINTS_SCALE, &[1])?[0]) } else { None };
        let net = Self::new(shape, parameters, points_scale);
        // A layer left out without a word would give other values than its writer's.
        let known = net.tensors();
        match file.names().into_iter().find(|&name| known.iter().all(|tensor| tensor.name != name)) {
            Some(name) => Err(bad_tensor(&crate::input::excerpt(name), "is no part of the net that `net` describes")),
            None => Ok(net),
        }
    }

    /// Whether a file with these parameters would open.
    pub fn is_sound(parameters: &[f32]) -> bool {
        parameters.iter().all(|value| value.abs() < LARGEST_FLOAT)
    }
}
