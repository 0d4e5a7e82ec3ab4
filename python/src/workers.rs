//! Both ends of work that Python carries between processes.

use std::sync::{Arc, Mutex};

use plyground::jobs::{self, Games};
use plyground::{Result, Stop};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::guests::Guests;
use crate::watch::{Watch, lock};

/// A Python object with the methods of `plyground._jobs.Workers`.
struct Carrier {
    pool: Py<PyAny>,
    slots: usize,
    watch: Watch,
}

/// `games`, played by `pool` if there is one.
pub fn attach(games: Games, pool: Option<Bound<'_, PyAny>>, watch: &Watch) -> PyResult<Games> {
    let Some(pool) = pool else { return Ok(games) };
    let slots = pool.getattr("slots")?.extract()?;
    Ok(games.with_workers(Arc::new(Carrier { pool: pool.unbind(), slots, watch: watch.clone() })))
}

impl jobs::Workers for Carrier {
    fn slots(&self) -> usize {
        self.slots
    }

    fn wants_weights(&self) -> bool {
        self.watch.call(|py| self.pool.call_method0(py, "wants_weights")?.is_truthy(py)).unwrap_or(false)
    }

    fn brief(&self, brief: &[u8]) -> Result<()> {
        self.watch.call(|py| self.pool.call_method1(py, "brief", (PyBytes::new(py, brief),)).map(drop))
    }

    fn run(&self, task: &[u8], stop: &Stop) -> Result<Vec<u8>> {
        let ticket = self.watch.call(|py| self.pool.call_method1(py, "submit", (PyBytes::new(py, task),)))?;
        loop {
            stop.check()?;
            let answer = self.watch.call(|py| {
                let answer = ticket.bind(py).call_method0("poll")?;
                Ok(answer.cast::<PyBytes>().ok().map(|answer| answer.as_bytes().to_vec()))
            });
            if let Some(answer) = answer? {
                return Ok(answer);
            }
        }
    }
}

#[pyclass(frozen, module = "plyground._native")]
pub struct Worker {
    worker: Mutex<jobs::Worker>,
    watch: Watch,
}

#[pymethods]
impl Worker {
    #[new]
    fn new(py: Python<'_>, guests: Guests) -> PyResult<Self> {
        let watch = Watch::default();
        Ok(Self { worker: Mutex::new(jobs::Worker::new(&*guests.games(py, &watch)?)), watch })
    }

    fn brief(&self, py: Python<'_>, brief: &[u8]) -> PyResult<()> {
        self.watch.here(py, || lock(&self.worker).brief(brief))
    }

    fn run<'py>(&self, py: Python<'py>, task: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
        let answer = self.watch.aside(py, || lock(&self.worker).run(task, &self.watch.stop()))?;
        Ok(PyBytes::new(py, &answer))
    }
}
