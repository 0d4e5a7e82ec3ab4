//! Reading action ids from whatever Python passes.

use numpy::{PyArray1, PyArrayDescrMethods, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use plyground::game::Action;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBool;

/// One id below `count`. `place` says whose it is.
pub fn one(action: &Bound<'_, PyAny>, count: usize, place: &str) -> PyResult<Action> {
    // A policy that was asked about one observation often answers with an array of one action.
    if let Ok(array) = action.cast::<PyUntypedArray>()
        && array.len() == 1
        && b"iu".contains(&array.dtype().kind())
    {
        return one(&array.call_method0("item")?, count, place);
    }
    match action.extract::<i64>() {
        Ok(id) if !action.is_instance_of::<PyBool>() => {
            in_range(id, count).ok_or_else(|| out_of_range(place, id, count))
        }
        _ => Err(PyTypeError::new_err(format!(
            "{place}: an action is one integer from 0 to {}, not {:.80}",
            count - 1,
            action.repr()?.to_string()
        ))),
    }
}

/// An id below `count` for each of `envs` environments.
pub fn many(actions: &Bound<'_, PyAny>, count: usize, envs: usize) -> PyResult<Vec<Action>> {
    let actions = match actions.cast::<PyArray1<i64>>() {
        Ok(array) if array.len() == envs && array.is_aligned() => array.clone(),
        _ => convert(actions, envs)?,
    };
    let actions = actions.try_readonly()?;
    let mut ids = Vec::with_capacity(envs);
    for (index, &id) in actions.as_array().iter().enumerate() {
        ids.push(in_range(id, count).ok_or_else(|| out_of_range(&format!("environment {index}"), id, count))?);
    }
    Ok(ids)
}

fn convert<'py>(actions: &Bound<'py, PyAny>, envs: usize) -> PyResult<Bound<'py, PyArray1<i64>>> {
    let place = format!("environments 0 to {}", envs - 1);
    let array = actions.py().import("numpy")?.call_method1("asarray", (actions,));
    let array = array.map_err(|cause| PyValueError::new_err(format!("{place}: the actions are no array: {cause}")))?;
    let array = array.cast_into::<PyUntypedArray>()?;
    if array.shape() != [envs] && array.shape() != [envs, 1] {
        let shape = array.getattr("shape")?;
        return Err(PyValueError::new_err(format!("{place}: the actions have shape {shape}; give shape ({envs},)")));
    }
    if !b"iu".contains(&array.dtype().kind()) {
        return Err(PyTypeError::new_err(format!("{place}: the actions have type {}; give integers", array.dtype())));
    }
    Ok(array.call_method1("astype", ("int64",))?.call_method0("ravel")?.cast_into()?)
}

fn in_range(id: i64, count: usize) -> Option<Action> {
    Action::try_from(id).ok().filter(|&id| usize::from(id) < count)
}

#[cold]
fn out_of_range(place: &str, id: i64, count: usize) -> PyErr {
    PyValueError::new_err(format!("{place}: action {id} is out of range; the ids are 0 to {}", count - 1))
}
