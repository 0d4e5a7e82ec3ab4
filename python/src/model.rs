//! A trained model's values and priors, in batches.

use std::path::PathBuf;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use plyground::jobs::{AnyEnv, Games, open_model};
use plyground::model;
use pyo3::prelude::*;

use crate::errors::exception;

type Prediction<'py> = (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray2<f32>>);

#[pyclass(frozen, module = "plyground._native")]
pub struct Model {
    model: model::Model,
    env: Box<dyn AnyEnv>,
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, reference: &str, game: Option<&str>) -> PyResult<Self> {
        py.detach(|| Self::playing(open_model(&Games::built_in(), reference, game)?, game)).map_err(exception)
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8], game: &str) -> PyResult<Self> {
        model::Model::from_bytes(bytes).and_then(|model| Self::playing(model, Some(game))).map_err(exception)
    }

    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        self.model.to_bytes().map_err(exception)
    }

    #[getter]
    fn game(&self) -> String {
        self.env.spec()
    }

    #[getter]
    fn shape(&self) -> [usize; 3] {
        self.env.observation_shape()
    }

    fn info(&self) -> PyResult<String> {
        crate::jobs::json(self.model.info())
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.model.save(path).map_err(exception)
    }

    fn predict<'py>(&self, py: Python<'py>, positions: Vec<String>) -> PyResult<Prediction<'py>> {
        let actions = self.env.actions();
        let (mut values, mut priors) = (vec![f32::NAN; positions.len()], vec![0.0; positions.len() * actions]);
        let predict = || {
            let (mut env, mut predictor, mut logits) = (self.env.fork(), self.env.predictor(&self.model)?, Vec::new());
            for (index, (position, prior)) in positions.iter().zip(priors.chunks_exact_mut(actions)).enumerate() {
                env.reset_to(position).map_err(|error| error.at(format_args!("position {index}")))?;
                if env.to_move().is_some() {
                    values[index] = predictor.predict(&*env, &mut logits)?.0;
                    softmax(&mut logits);
                    env.legal().iter().zip(&logits).for_each(|(action, &share)| prior[usize::from(action)] = share);
                }
            }
            Ok(())
        };
        py.detach(predict).map_err(exception)?;
        Ok((PyArray1::from_vec(py, values), PyArray1::from_vec(py, priors).reshape([positions.len(), actions])?))
    }
}

impl Model {
    fn playing(model: model::Model, game: Option<&str>) -> plyground::Result<Self> {
        let env = Games::built_in().env(game.unwrap_or(&model.info().plan.game), Default::default())?;
        Ok(Self { model, env })
    }
}

fn softmax(logits: &mut [f32]) {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - highest).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|weight| *weight /= total);
}
