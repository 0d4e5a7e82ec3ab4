//! A pattern model's weights as named tensors.

use safetensors::SafeTensors;

use super::{Head, Stage, WeightTable, Weights};
use crate::Result;
use crate::game::HIDDEN;
use crate::model::tensor::{self, Tensor, bad_tensor, shape_of};

impl Weights {
    pub fn tensors(&self) -> Vec<Tensor> {
        let stages = self.stages.len();
        let heads: Vec<&Head> = self.stages.iter().filter_map(|stage| stage.head.as_ref()).collect();
        let entries = self.stages[0].table.weights.len();
        let shape = if heads.is_empty() { vec![stages, entries] } else { vec![stages, entries / HIDDEN, HIDDEN] };
        let mut tensors = vec![
            Tensor::integers(
                "value.table",
                &shape,
                self.stages.iter().flat_map(|stage| stage.table.weights.iter().copied()),
            ),
            Tensor::floats("value.step", &[stages], self.stages.iter().map(|stage| stage.table.step)),
            Tensor::integers("prior.table", &[self.prior.weights.len()], self.prior.weights.iter().copied()),
            Tensor::floats("prior.step", &[1], [self.prior.step]),
        ];
        if !heads.is_empty() {
            tensors.extend([
                Tensor::floats("value.hidden_bias", &[stages, HIDDEN], heads.iter().flat_map(|head| head.hidden_bias)),
                Tensor::floats("value.output", &[stages, HIDDEN], heads.iter().flat_map(|head| head.output)),
                Tensor::floats("value.output_bias", &[stages], heads.iter().map(|head| head.output_bias)),
            ]);
        }
        tensors
    }

    pub fn from_tensors(file: &SafeTensors<'_>) -> Result<Self> {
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

fn read_integers(file: &SafeTensors<'_>, name: &str) -> Result<(Vec<usize>, Vec<i16>)> {
    let shape = shape_of(file, name);
    tensor::read_integers(file, name, &shape).map(|values| (shape, values))
}

/// `count` floats, in any shape.
fn read_floats(file: &SafeTensors<'_>, name: &str, count: usize) -> Result<Vec<f32>> {
    let shape = Some(shape_of(file, name)).filter(|shape| shape.iter().product::<usize>() == count);
    tensor::read_floats(file, name, &shape.unwrap_or(vec![count]))
}
