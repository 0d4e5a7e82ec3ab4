//! A sparse model's weights as named tensors.

use std::sync::Arc;

use safetensors::SafeTensors;

use super::{Form, Head, Layer, NARROW_STEPS, NetShape, Nnue, Pages, Rows, Sparse, Stage, WeightTable};
use crate::game::{HIDDEN, NARROW};
use crate::model::tensor::{Tensor, bad_tensor, read_floats, read_integers, shape_of};
use crate::{Error, Result};

/// Files of version 1 lack it.
const SKIP: &str = "value.skip";

impl Sparse {
    pub fn tensors(&self) -> Vec<Tensor> {
        let (mut tensors, stages) = (self.net.as_ref().map_or(Vec::new(), |net| net.tensors()), self.stages.len());
        let heads: Vec<&Head> = self.stages.iter().flat_map(|stage| &stage.heads).collect();
        if let Some(Form { features, width, .. }) = self.form() {
            let shape = if heads.is_empty() { vec![stages, features] } else { vec![stages, features, width] };
            let weights = self.stages.iter().flat_map(|stage| stage.table.weights.iter().copied());
            tensors.push(Tensor::integers("value.table", &shape, weights));
            tensors.push(Tensor::floats("value.step", &[stages], self.stages.iter().map(|stage| stage.table.step)));
        }
        if self.net.is_none() {
            let WeightTable { weights, step } = &self.prior;
            tensors.push(Tensor::integers("prior.table", &[weights.len()], weights.iter().copied()));
            tensors.push(Tensor::floats("prior.step", &[1], [*step]));
        }
        if let Some(width) = heads.first().map(|head| head.width()) {
            for (at, (name, shape)) in head_tensors(heads.len(), width).into_iter().enumerate() {
                let numbers = heads.iter().flat_map(|head| Head::split(&head.0, width)[at].iter().copied());
                tensors.push(Tensor::floats(name, &shape, numbers));
            }
        }
        tensors
    }

    /// `net` is the net's shape, if the file has one.
    pub fn from_tensors(file: &SafeTensors<'_>, net: Option<NetShape>) -> Result<Self> {
        let Some(shape) = net else {
            let stages = read_stages(file, &shape_of(file, "value.table"))?;
            let weights = Pages::new(&read_integers(file, "prior.table", &shape_of(file, "prior.table"))?);
            let prior = WeightTable { weights, step: read_any_shape(file, "prior.step", 1)?[0] };
            return Ok(Self { stages, prior, net: None });
        };
        let net = Nnue::from_tensors(file, shape)?;
        let stages =
            if net.shape.table_size.contains(&0) { Vec::new() } else { read_stages(file, &net.shape.table_size)? };
        Ok(Self { stages, prior: WeightTable::default(), net: Some(Arc::new(net)) })
    }
}

fn read_stages(file: &SafeTensors<'_>, shape: &[usize]) -> Result<Vec<Stage>> {
    let tables = read_integers(file, "value.table", shape)?;
    let (&[stages @ (1..), (1..)] | &[stages @ (1..), (1..), HIDDEN | NARROW]) = shape else {
        let shapes = format!("must be [stages, features] or [tables, features, {NARROW} or {HIDDEN}]");
        return Err(bad_tensor("value.table", &shapes));
    };
    if shape.get(2) == Some(&NARROW) && tables.iter().any(|weight| weight.unsigned_abs() > NARROW_STEPS as u16) {
        return Err(bad_tensor("value.table", &format!("must be within ±{NARROW_STEPS}; use a larger step")));
    }
    let count = if stages == 1 { shape_of(file, "value.output_bias").iter().product() } else { stages };
    let mut heads = shape.get(2).map_or(Ok(Vec::new()), |&width| read_heads(file, count.max(1), width))?.into_iter();
    let stage = |(weights, step): (&[i16], f32)| Stage {
        table: WeightTable { weights: Pages::new(weights), step },
        heads: heads.by_ref().take(count.max(1) / stages).collect(),
    };
    Ok(tables.chunks(tables.len() / stages).zip(read_any_shape(file, "value.step", stages)?).map(stage).collect())
}

/// The names and shapes, in the order of [`Head::split`].
fn head_tensors(heads: usize, width: usize) -> [(&'static str, Vec<usize>); 4] {
    let by_unit = |name| (name, vec![heads, width]);
    [by_unit("value.hidden_bias"), by_unit("value.output"), ("value.output_bias", vec![heads]), by_unit(SKIP)]
}

fn read_heads(file: &SafeTensors<'_>, count: usize, width: usize) -> Result<Vec<Head>> {
    let read = |(name, shape): (&str, Vec<usize>)| match shape.iter().product() {
        numbers if name == SKIP && file.tensor(name).is_err() => Ok(vec![0.0; numbers]),
        numbers => read_any_shape(file, name, numbers),
    };
    let tensors = head_tensors(count, width).into_iter().map(read).collect::<Result<Vec<_>>>()?;
    let part = |at: usize| tensors.iter().flat_map(move |all| &all[at * all.len() / count..][..all.len() / count]);
    Ok((0..count).map(|at| Head(part(at).copied().collect())).collect())
}

fn read_any_shape(file: &SafeTensors<'_>, name: &str, count: usize) -> Result<Vec<f32>> {
    let shape = Some(shape_of(file, name)).filter(|shape| shape.iter().product::<usize>() == count);
    read_floats(file, name, &shape.unwrap_or(vec![count]))
}

impl Nnue {
    fn tensors(&self) -> Vec<Tensor> {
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
        tensors
    }

    fn from_tensors(file: &SafeTensors<'_>, shape: NetShape) -> Result<Self> {
        shape.check().map_err(|error| error.at("metadata `net`"))?;
        let (width, by_unit @ [stages, hidden]) = (shape.design.width, [shape.design.stages, shape.design.hidden]);
        let rows = |name: &str, shape: &[usize]| read_integers(file, name, shape).map(|numbers| Rows::new(&numbers));
        let dense = Layer {
            rows: rows("dense.weight", &[stages, hidden, width])?,
            steps: read_floats(file, "dense.step", &by_unit)?,
        };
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
