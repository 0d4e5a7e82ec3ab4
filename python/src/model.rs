//! A trained model's values and priors, in batches.

use std::path::PathBuf;

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use plyground::dynamic::{DynState, ValueSource};
use plyground::jobs::{self, ExportSettings, Games, open_model};
use plyground::model;
use plyground::store::OutFile;
use pyo3::prelude::*;

use crate::errors::exception;
use crate::guests;
use crate::state::State;
use crate::watch::Watch;

type Prediction<'py> = (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray2<f32>>);

#[pyclass(frozen, module = "plyground._native")]
pub struct Model {
    model: model::Model,
    env: Box<dyn DynState>,
    games: Games,
    /// The game as it was given.
    given: Option<Py<PyAny>>,
    watch: Watch,
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, reference: &str, game: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        Self::open(py, game, |games, spec| open_model(games, reference, spec))
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8], game: &Bound<'_, PyAny>) -> PyResult<Self> {
        Self::open(game.py(), Some(game), |_, _| model::Model::from_bytes(bytes))
    }

    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        self.model.to_bytes().map_err(exception)
    }

    #[getter]
    fn game(&self) -> String {
        self.env.game().spec()
    }

    #[getter]
    fn shape(&self) -> [usize; 3] {
        self.env.game().facts().observation_shape
    }

    fn info(&self) -> PyResult<String> {
        crate::jobs::json(self.model.info())
    }

    fn save(&self, path: PathBuf, force: bool) -> PyResult<()> {
        OutFile::claim(&path, force).and_then(|file| file.write(&self.model.to_bytes()?)).map_err(exception)
    }

    fn export(&self, py: Python<'_>, path: PathBuf, format: Option<&str>, force: bool) -> PyResult<String> {
        let mut settings = ExportSettings::new(path);
        settings.format = format.map(str::parse).transpose().map_err(exception)?;
        (settings.force, settings.game) = (force, Some(self.env.game().spec()));
        crate::jobs::json(&self.watch.here(py, || jobs::export(&self.games, &self.model, &settings))?)
    }

    /// The positions that observations show, which are given end to end. `None` if the game's do not say.
    fn observed(&self, marks: PyReadonlyArray1<'_, bool>) -> PyResult<Option<Vec<String>>> {
        let observations = marks.as_slice()?.chunks_exact(self.shape().iter().product());
        Ok(observations.map(|observation| self.env.game().observed_position(observation)).collect())
    }

    fn predict<'py>(&self, py: Python<'py>, positions: Vec<Bound<'py, PyAny>>) -> PyResult<Prediction<'py>> {
        let text = |(index, given): (usize, &Bound<'_, PyAny>)| match given.cast::<State>() {
            Ok(state) => {
                let position = state.get().position_in(self.env.game(), self.given.as_ref())?;
                self.watch.finish(position.map_err(|error| error.at(format_args!("position {index}"))))
            }
            Err(_) => given.extract(),
        };
        let positions: Vec<String> = positions.iter().enumerate().map(text).collect::<PyResult<_>>()?;
        let actions = self.env.game().facts().actions;
        let (mut values, mut priors) = (vec![f32::NAN; positions.len()], vec![0.0; positions.len() * actions]);
        let predict = || {
            let (mut env, mut guide, mut logits) =
                (self.env.fork(), self.env.game().guide(ValueSource::Model(&self.model))?, Vec::new());
            for (index, (position, prior)) in positions.iter().zip(priors.chunks_exact_mut(actions)).enumerate() {
                env.reset_to(position).map_err(|error| error.at(format_args!("position {index}")))?;
                if env.to_move().is_some() {
                    values[index] = guide.evaluate(&*env, &env.moves(), &mut logits)?.0;
                    softmax(&mut logits);
                    env.legal().iter().zip(&logits).for_each(|(action, &share)| prior[usize::from(action)] = share);
                }
            }
            Ok(())
        };
        self.watch.here(py, predict)?;
        Ok((PyArray1::from_vec(py, values), PyArray1::from_vec(py, priors).reshape([positions.len(), actions])?))
    }
}

impl Model {
    fn open(
        py: Python<'_>,
        game: Option<&Bound<'_, PyAny>>,
        read: impl FnOnce(&Games, Option<&str>) -> plyground::Result<model::Model> + Send,
    ) -> PyResult<Self> {
        let watch = Watch::default();
        let (games, spec) = game.map(|game| guests::open(game, &watch, true)).transpose()?.unzip();
        let games = games.unwrap_or_else(Games::built_in);
        let (model, env) = watch.here(py, || {
            let model = read(&games, spec.as_deref())?;
            let own = &model.info().plan.game;
            let env = games.open(spec.as_ref().unwrap_or(own)).map(|game| game.start());
            let env = env.map_err(|error| error.at(format_args!("the model plays {own}; pass that game as `game`")))?;
            Ok((model, env))
        })?;
        Ok(Self { model, env, games, given: game.map(|game| game.clone().unbind()), watch })
    }
}

fn softmax(logits: &mut [f32]) {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - highest).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|weight| *weight /= total);
}
