//! Python callables as players and evaluation functions.

use std::collections::HashMap;

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use plyground::jobs::Games;
use plyground::players::{Guests, View};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::actions;
use crate::watch::Watch;

/// Callables by the names that specs use for them.
pub type Callables = HashMap<String, Py<PyAny>>;

/// The built-in games with these guests. An exception in one stops the work under `watch`.
pub fn games(players: Callables, evaluations: Callables, watch: &Watch) -> Games {
    let mut guests = Guests::default();
    for (name, player) in players {
        let (watch, place) = (watch.clone(), format!("player `{name}`"));
        guests.add_player(&name, move |view| {
            watch.call(|py| {
                let answer = player.call1(py, (observation(py, view)?, PyArray1::from_slice(py, view.mask)))?;
                actions::one(answer.bind(py), view.mask.len(), &place)
            })
        });
    }
    for (name, evaluation) in evaluations {
        let (watch, shown) = (watch.clone(), name.clone());
        guests.add_evaluation(&name, move |view| {
            let value = watch.call(|py| {
                let answer = evaluation.bind(py).call1((observation(py, view)?,))?;
                match answer.extract::<f32>() {
                    Ok(value) if value.is_finite() => Ok(value),
                    _ => Err(PyValueError::new_err(format!(
                        "evaluator `{shown}` returned {:.80}; return one finite number",
                        answer.repr()?.to_string()
                    ))),
                }
            });
            // The search has been told to stop, and its result is dropped.
            value.unwrap_or(0.0)
        });
    }
    Games::built_in().with_guests(guests)
}

fn observation<'py>(py: Python<'py>, view: View<'_>) -> PyResult<Bound<'py, PyArray3<f32>>> {
    PyArray1::from_slice(py, view.observation).reshape(view.shape)
}
