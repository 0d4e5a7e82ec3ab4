//! The training loop, one step at a time.

use std::path::PathBuf;
use std::sync::Mutex;

use numpy::{PyArray1, PyReadonlyArray1};
use plyground::jobs::{self, SampleRow, Selection, StepwiseRun};
use plyground::{Error, Stop};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::exception;
use crate::guests::Guests;
use crate::jobs::{TrainArguments, json, progress_json};
use crate::watch::Watch;

type Array<'py, T> = Bound<'py, PyArray1<T>>;
type Floats<'py> = PyReadonlyArray1<'py, f32>;
type Rows<'py> = PyReadonlyArray1<'py, usize>;
/// Samples, with the rows to learn from and their values, weights and policies.
type Lesson<'py> = (PyRef<'py, Samples>, Rows<'py>, Floats<'py>, Floats<'py>, Option<Floats<'py>>);

#[pyclass(frozen, module = "plyground._native")]
pub struct Trainer {
    /// `None` once it is closed.
    run: Mutex<Option<StepwiseRun>>,
    watch: Watch,
    #[pyo3(get)]
    game: (String, [usize; 3], usize),
}

#[pyclass(frozen, module = "plyground._native")]
pub struct Samples {
    samples: jobs::Samples,
    watch: Watch,
    #[pyo3(get)]
    game: (String, [usize; 3], usize),
}

impl Trainer {
    /// Works on the run. A callback of the work that came back here would wait for ever, so it is refused.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Option<StepwiseRun>, &Stop) -> Option<plyground::Result<T>> + Send,
    ) -> PyResult<T> {
        let busy = |_| exception(Error::input("the trainer is in the middle of another call; use it from one thread"));
        let run = &mut *self.run.try_lock().map_err(busy)?;
        let closed = || Err(Error::input("the trainer is closed; to go on, open its folder with resume=True"));
        self.watch.aside(py, || work(run, &self.watch.stop()).unwrap_or_else(closed))
    }
}

#[pymethods]
impl Trainer {
    #[new]
    fn new(py: Python<'_>, arguments: TrainArguments) -> PyResult<Self> {
        let watch = Watch::default();
        let (settings, guests) = arguments.into_settings();
        let games = guests.games(py, &watch)?;
        let run = watch.aside(py, || StepwiseRun::open(&games, &settings, &watch.stop()))?;
        Ok(Self { game: run.game(), run: Mutex::new(Some(run)), watch })
    }

    fn play(
        &self,
        py: Python<'_>,
        count: Option<u64>,
        opponent: Option<(Guests, String)>,
        positions: Option<PathBuf>,
    ) -> PyResult<Samples> {
        let opponent =
            opponent.map(|(guests, spec)| guests.games(py, &self.watch).map(|games| (games, spec))).transpose()?;
        let opponent = opponent.as_ref().map(|(games, spec)| (&**games, spec.as_str()));
        let samples = self.with(py, |run, stop| Some(run.as_mut()?.play(count, opponent, positions, stop)))?;
        Ok(Samples { samples, watch: self.watch.clone(), game: self.game.clone() })
    }

    fn learn(&self, py: Python<'_>, lessons: Vec<Lesson<'_>>) -> PyResult<()> {
        let mut selections = Vec::new();
        for (samples, rows, values, weights, policies) in &lessons {
            selections.push(Selection {
                samples: &samples.samples,
                rows: rows.as_slice()?,
                values: values.as_slice()?,
                weights: weights.as_slice()?,
                policies: policies.as_ref().map(Floats::as_slice).transpose()?,
            });
        }
        self.with(py, |run, stop| Some(run.as_mut()?.learn(&selections, stop)))
    }

    fn progress(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |run, _| Some(Ok(progress_json(&run.as_ref()?.progress()).to_string())))
    }

    fn measure(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |run, stop| Some(run.as_mut()?.measure(stop).map(|now| progress_json(&now).to_string())))
    }

    fn model(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |run, _| Some(run.as_mut()?.model().and_then(|model| model.to_bytes())))
    }

    fn finish(&self, py: Python<'_>) -> PyResult<String> {
        json(&self.with(py, |run, stop| Some(run.take()?.finish(stop)))?)
    }

    fn suspend(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |run, _| Some(run.take().map_or(Ok(()), StepwiseRun::suspend)))
    }
}

impl Samples {
    fn column<'py, T: numpy::Element>(&self, py: Python<'py>, read: impl Fn(&SampleRow) -> T) -> Array<'py, T> {
        let mut column = Vec::with_capacity(self.samples.count());
        self.samples.rows().for_each(|row| column.push(read(row)));
        PyArray1::from_vec(py, column)
    }

    /// `width` numbers for each of `rows`, end to end.
    fn table<'py, T: numpy::Element + Clone + Default + Send>(
        &self,
        rows: &Rows<'py>,
        width: usize,
        mut fill: impl FnMut(usize, &mut [T]) + Send,
    ) -> PyResult<Array<'py, T>> {
        let (py, rows) = (rows.py(), rows.as_slice()?);
        let mut table = vec![T::default(); rows.len() * width];
        self.watch.here(py, || {
            rows.iter().zip(table.chunks_mut(width)).for_each(|(&row, out)| fill(row, out));
            Ok(())
        })?;
        Ok(PyArray1::from_vec(py, table))
    }
}

#[pymethods]
impl Samples {
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let columns = PyDict::new(py);
        columns.set_item("values", self.column(py, |row| row.value.0))?;
        columns.set_item("search_values", self.column(py, |row| row.search_value.0))?;
        columns.set_item("outcomes", self.column(py, |row| row.outcome.0))?;
        columns.set_item("game", self.column(py, |row| row.game as i64))?;
        columns.set_item("ply", self.column(py, |row| i64::from(row.ply)))?;
        columns.set_item("to_move", self.column(py, |row| row.mover.index() as i8))?;
        columns.set_item("detour", self.column(py, |row| row.is_detour))?;
        Ok(columns)
    }

    fn observations<'py>(&self, rows: Rows<'py>) -> PyResult<Array<'py, f32>> {
        self.table(&rows, self.game.1.iter().product(), |row, out| self.samples.observe(row, out))
    }

    fn masks<'py>(&self, rows: Rows<'py>) -> PyResult<Array<'py, bool>> {
        let mut legal = Vec::new();
        self.table(&rows, self.game.2, |row, out| {
            self.samples.legal(row, &mut legal);
            legal.iter().for_each(|&action| out[usize::from(action)] = true);
        })
    }

    fn policies<'py>(&self, rows: Rows<'py>) -> PyResult<Array<'py, f32>> {
        self.table(&rows, self.game.2, |row, out| {
            self.samples.prior(row).iter().for_each(|&(action, share)| out[usize::from(action)] = share);
        })
    }
}
