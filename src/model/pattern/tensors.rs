//! A pattern model's weights as named tensors.

use safetensors::{Dtype, SafeTensors};

use super::{Head, Stage, WeightTable, Weights};
use crate::game::HIDDEN;
use crate::model::Tensor;
use crate::{Error, Result};

/// No trained weight comes near this, and below it no sum of weights can overflow.
const LARGEST_FLOAT: f32 = 1e9;

impl Weights {
    pub(crate) fn tensors(&self) -> Vec<Tensor> {
        let stages = self.stages.len();
        let heads: Vec<&Head> = self.stages.iter().filter_map(|stage| stage.head.as_ref()).collect();
        let entries = self.stages[0].table.weights.len();
        let shape = if heads.is_empty() { vec![stages, entries] } else { vec![stages, entries / HIDDEN, HIDDEN] };
        let mut tensors = vec![
            integers("value.table", shape, self.stages.iter().flat_map(|stage| &stage.table.weights)),
            floats("value.step", vec![stages], self.stages.iter().map(|stage| stage.table.step)),
            integers("prior.table", vec![self.prior.weights.len()], self.prior.weights.iter()),
            floats("prior.step", vec![1], [self.prior.step].into_iter()),
        ];
        if !heads.is_empty() {
            tensors.extend([
                floats("value.hidden_bias", vec![stages, HIDDEN], heads.iter().flat_map(|head| head.hidden_bias)),
                floats("value.output", vec![stages, HIDDEN], heads.iter().flat_map(|head| head.output)),
                floats("value.output_bias", vec![stages], heads.iter().map(|head| head.output_bias)),
            ]);
        }
        tensors
    }

    pub(crate) fn from_tensors(file: &SafeTensors<'_>) -> Result<Self> {
        let (shape, tables) = read_integers(file, "value.table")?;
        let (stages, dense) = match shape[..] {
            [stages, features] if stages.min(features) > 0 => (stages, false),
            [stages, features, HIDDEN] if stages.min(features) > 0 => (stages, true),
            _ => {
                return Err(bad_tensor(
                    "value.table",
                    &format!("must be [stages, features] or [stages, features, {HIDDEN}]"),
                ));
            }
        };
        let mut heads = if dense { read_heads(file, stages)? } else { Vec::new() }.into_iter();
        let steps = read_floats(file, "value.step", stages)?;
        let stage = |(weights, step): (&[i16], f32)| Stage {
            table: WeightTable { weights: weights.to_vec(), step },
            head: heads.next(),
        };
        Ok(Self {
            stages: tables.chunks(tables.len() / stages).zip(steps).map(stage).collect(),
            prior: WeightTable {
                weights: read_integers(file, "prior.table")?.1,
                step: read_floats(file, "prior.step", 1)?[0],
            },
        })
    }
}

fn read_heads(file: &SafeTensors<'_>, stages: usize) -> Result<Vec<Head>> {
    let hidden_biases = read_floats(file, "value.hidden_bias", stages * HIDDEN)?;
    let outputs = read_floats(file, "value.output", stages * HIDDEN)?;
    let output_biases = read_floats(file, "value.output_bias", stages)?;
    let head = |stage: usize| Head {
        hidden_bias: hidden_biases.as_chunks().0[stage],
        output: outputs.as_chunks().0[stage],
        output_bias: output_biases[stage],
    };
    Ok((0..stages).map(head).collect())
}

fn integers<'a>(name: &'static str, shape: Vec<usize>, values: impl Iterator<Item = &'a i16>) -> Tensor {
    Tensor {
        name: name.into(),
        dtype: Dtype::I16,
        shape,
        bytes: values.flat_map(|value| value.to_le_bytes()).collect(),
    }
}

fn floats(name: &'static str, shape: Vec<usize>, values: impl Iterator<Item = f32>) -> Tensor {
    Tensor { name: name.into(), dtype: Dtype::F32, shape, bytes: values.flat_map(f32::to_le_bytes).collect() }
}

fn bad_tensor(name: &str, problem: &str) -> Error {
    Error::input(format!("the tensor `{name}` {problem}; export or train the model again"))
}

fn read_integers(file: &SafeTensors<'_>, name: &str) -> Result<(Vec<usize>, Vec<i16>)> {
    let tensor = file.tensor(name).ok().filter(|tensor| tensor.dtype() == Dtype::I16);
    let tensor = tensor.ok_or_else(|| bad_tensor(name, "must be there, as int16"))?;
    Ok((tensor.shape().to_vec(), tensor.data().as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)).collect()))
}

fn read_floats(file: &SafeTensors<'_>, name: &str, count: usize) -> Result<Vec<f32>> {
    let tensor =
        file.tensor(name).ok().filter(|tensor| tensor.dtype() == Dtype::F32 && tensor.data().len() == 4 * count);
    let tensor = tensor.ok_or_else(|| bad_tensor(name, &format!("must be there, as {count} float32")))?;
    let values: Vec<f32> = tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    if !values.iter().all(|value| value.abs() < LARGEST_FLOAT) {
        return Err(bad_tensor(name, "holds NaN or a huge number"));
    }
    Ok(values)
}
