//! A net's weights as named tensors.

use safetensors::SafeTensors;

use super::{Layer, Nnue, Rows, Shape};
use crate::model::pattern::WeightTable;
use crate::model::tensor::{Tensor, read_floats, read_integers};
use crate::{Error, Result};

impl Nnue {
    pub fn tensors(&self) -> Vec<Tensor> {
        let (shape, design) = (&self.shape, &self.shape.design);
        let (width, by_unit) = (design.width, [design.stages, design.hidden]);
        let floats = |name: &str, shape: &[usize], values: &[f32]| Tensor::floats(name, shape, values.iter().copied());
        let mut tensors = vec![
            Tensor::integers("accumulator.bits", &[shape.bits(), width], self.bits.numbers()),
            Tensor::integers("accumulator.bias", &[design.stages, width], self.biases.numbers()),
            floats("accumulator.step", &[1], &[self.unit_step]),
            Tensor::integers("dense.weight", &[design.stages, design.hidden, width], self.dense.rows.numbers()),
            floats("dense.step", &by_unit, &self.dense.steps),
            floats("dense.bias", &by_unit, &self.dense_biases),
            floats("output.weight", &by_unit, &self.output),
            floats("output.bias", &[design.stages], &self.output_biases),
            Tensor::integers("prior.weight", &[shape.parts, width], self.prior.rows.numbers()),
            floats("prior.step", &[shape.parts], &self.prior.steps),
            floats("prior.bias", &[shape.actions], &self.prior_biases),
        ];
        if shape.features > 0 {
            tensors.push(Tensor::integers("accumulator.features", &[shape.features, width], self.features.numbers()));
        }
        if !self.table.is_empty() {
            let weights = self.table.iter().flat_map(|table| table.weights.iter().copied());
            tensors.push(Tensor::integers("value.table", &shape.table_size, weights));
            tensors.push(Tensor::floats(
                "value.step",
                &shape.table_size[..1],
                self.table.iter().map(|table| table.step),
            ));
        }
        tensors
    }

    pub fn from_tensors(file: &SafeTensors<'_>, shape: Shape) -> Result<Self> {
        shape.check().map_err(|error| error.at("metadata `net`"))?;
        let (width, by_unit @ [stages, hidden]) = (shape.design.width, [shape.design.stages, shape.design.hidden]);
        let rows = |name: &str, shape: &[usize]| read_integers(file, name, shape).map(|numbers| Rows::new(&numbers));
        let dense = Layer {
            rows: rows("dense.weight", &[stages, hidden, width])?,
            steps: read_floats(file, "dense.step", &by_unit)?,
        };
        let mut table = Vec::new();
        if let [stages, features] = shape.table_size
            && stages > 0
            && features > 0
        {
            let (weights, steps) =
                (read_integers(file, "value.table", &shape.table_size)?, read_floats(file, "value.step", &[stages])?);
            table.extend(
                weights
                    .chunks(features)
                    .zip(steps)
                    .map(|(weights, step)| WeightTable { weights: weights.into(), step }),
            );
        }
        let net = Self {
            bits: rows("accumulator.bits", &[shape.bits(), width])?,
            features: if shape.features > 0 {
                rows("accumulator.features", &[shape.features, width])?
            } else {
                Rows::new(&[])
            },
            biases: rows("accumulator.bias", &[stages, width])?,
            interleaved: dense.interleaved(width),
            dense,
            dense_biases: read_floats(file, "dense.bias", &by_unit)?,
            output: read_floats(file, "output.weight", &by_unit)?,
            output_biases: read_floats(file, "output.bias", &[stages])?,
            prior: Layer {
                rows: rows("prior.weight", &[shape.parts, width])?,
                steps: read_floats(file, "prior.step", &[shape.parts])?,
            },
            prior_biases: read_floats(file, "prior.bias", &[shape.actions])?,
            unit_step: read_floats(file, "accumulator.step", &[1])?[0],
            table,
            shape,
        };
        match net.cannot_overflow() {
            true => Ok(net),
            false => Err(Error::input(
                "the net's weights are so large that a sum could overflow; quantise them with larger steps",
            )),
        }
    }
}
