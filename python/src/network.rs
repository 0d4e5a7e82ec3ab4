//! A Python function as a network. The requests of threads that wait for it go into its next call together.

use std::collections::HashMap;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use plyground::players::{Network, NetworkInputs, NetworkOutputs};
use plyground::{Error, Result};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::watch::{Watch, lock};

/// A network is taken to return probabilities once this many rows have added up to about 1, and none has not.
const SUSPECT_ROWS: i32 = 8;

struct PythonNetwork {
    name: String,
    function: Py<PyAny>,
    watch: Watch,
    queue: Mutex<Queue>,
    answered: Condvar,
    /// How many rows of logits have looked like probabilities. It is negative for good once one has not.
    suspect_rows: AtomicI32,
}

/// The requests for the next call, end to end, and the answers that have not been fetched.
#[derive(Default)]
struct Queue {
    observations: Vec<f32>,
    masks: Vec<bool>,
    /// Each request's ticket and rows.
    requests: Vec<(u64, usize)>,
    answers: HashMap<u64, Result<NetworkOutputs>>,
    last_ticket: u64,
    calling: bool,
}

/// An exception in `function`, or an answer of the wrong kind, stops the work under `watch`.
pub fn new(name: &str, function: Py<PyAny>, watch: &Watch) -> Network {
    let (queue, answered, suspect_rows) = Default::default();
    let network = PythonNetwork { name: name.into(), function, watch: watch.clone(), queue, answered, suspect_rows };
    Arc::new(move |inputs| network.ask(inputs).and_then(|outputs| network.checked(inputs, outputs)))
}

/// A function from one observation to its value, as a network with no prior.
pub fn of_evaluator(name: &str, function: Py<PyAny>, watch: &Watch) -> Network {
    let (name, watch) = (name.to_owned(), watch.clone());
    Arc::new(move |inputs| {
        let value = |py: Python<'_>, (row, observation)| {
            let answer = function.bind(py).call1((PyArray1::from_slice(py, observation).reshape(inputs.shape)?,))?;
            match answer.extract::<f32>() {
                Ok(value) if value.is_finite() => Ok(value),
                _ => Err(PyValueError::new_err(format!(
                    "evaluator `{name}` returned {:.80} in the position {}; return one finite number",
                    answer.repr()?.to_string(),
                    (inputs.position)(row)
                ))),
            }
        };
        let rows = inputs.observations.chunks_exact(inputs.shape.iter().product()).enumerate();
        let values = watch.call(|py| rows.map(|row| value(py, row)).collect())?;
        Ok(NetworkOutputs { values, logits: vec![0.0; inputs.masks.len()] })
    })
}

impl PythonNetwork {
    /// Whichever thread finds the function free calls it for all who wait.
    fn ask(&self, inputs: &NetworkInputs<'_>) -> Result<NetworkOutputs> {
        let mut queue = lock(&self.queue);
        queue.last_ticket += 1;
        let ticket = queue.last_ticket;
        queue.observations.extend(inputs.observations);
        queue.masks.extend(inputs.masks);
        queue.requests.push((ticket, inputs.masks.len() / inputs.actions));
        loop {
            if let Some(answer) = queue.answers.remove(&ticket) {
                return answer;
            } else if queue.calling {
                queue = self.answered.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            queue.calling = true;
            let (observations, masks) = (std::mem::take(&mut queue.observations), std::mem::take(&mut queue.masks));
            let requests = std::mem::take(&mut queue.requests);
            drop(queue);
            let mut all = self.watch.call(|py| self.call(py, observations, masks, inputs));
            queue = lock(&self.queue);
            for (ticket, rows) in requests.into_iter().rev() {
                let own = all.as_mut().map(|NetworkOutputs { values, logits }| NetworkOutputs {
                    values: values.split_off(values.len() - rows),
                    logits: logits.split_off(logits.len() - rows * inputs.actions),
                });
                queue.answers.insert(ticket, own.map_err(|_| Error::Interrupted));
            }
            queue.calling = false;
            self.answered.notify_all();
        }
    }

    /// `own` is one of the requests, for the shapes and for messages.
    fn call(
        &self,
        py: Python<'_>,
        observations: Vec<f32>,
        masks: Vec<bool>,
        own: &NetworkInputs<'_>,
    ) -> PyResult<NetworkOutputs> {
        let ([planes, rows, cols], actions, count) = (own.shape, own.actions, masks.len() / own.actions);
        let observations = PyArray1::from_vec(py, observations).reshape([count, planes, rows, cols])?;
        let answer =
            self.function.call1(py, (observations, PyArray1::from_vec(py, masks).reshape([count, actions])?))?;
        let wrong = |what: String| {
            PyValueError::new_err(format!(
                "network `{}` returned {what} for a batch with the position {}; \
                 return values of shape ({count},) and logits of shape ({count}, {actions})",
                self.name,
                (own.position)(0)
            ))
        };
        let Ok([values, logits]) = answer.extract::<[Bound<'_, PyAny>; 2]>(py) else {
            return Err(wrong(format!("one {}", answer.bind(py).get_type().name()?)));
        };
        let as_array = py.import("numpy")?.getattr("asarray")?;
        let numbers = |name: &str, given: &Bound<'_, PyAny>, shapes: &[&[usize]]| {
            let array = as_array.call1((given, "f4", "C"))?.cast_into::<PyArrayDyn<f32>>()?;
            if !shapes.contains(&array.shape()) {
                return Err(wrong(format!("{name} of shape {}", array.getattr("shape")?)));
            }
            Ok(array.to_vec()?)
        };
        let values = numbers("values", &values, &[&[count], &[count, 1]])?;
        Ok(NetworkOutputs { values, logits: numbers("logits", &logits, &[&[count, actions]])? })
    }

    /// An illegal action's logit may be anything, as a masked one is −∞.
    fn checked(&self, inputs: &NetworkInputs<'_>, outputs: NetworkOutputs) -> Result<NetworkOutputs> {
        let bad_value = outputs.values.iter().position(|value| !value.is_finite());
        let bad_logit = outputs.logits.iter().zip(inputs.masks).position(|(logit, &legal)| legal && !logit.is_finite());
        let (row, what) = match (bad_value, bad_logit) {
            (Some(row), _) => (row, format!("the value {}", outputs.values[row])),
            (_, Some(at)) => {
                let (row, action) = (at / inputs.actions, at % inputs.actions);
                (row, format!("the logit {} for the legal action {action}", outputs.logits[at]))
            }
            _ if self.gives_probabilities(inputs, &outputs.logits) => {
                let (name, position) = (&self.name, (inputs.position)(0));
                return self.watch.call(|_| {
                    Err(PyValueError::new_err(format!(
                        "network `{name}` returned rows that add up to 1, as in the position {position}, so they look \
                         like probabilities; return logits: leave out the softmax, or take the logarithm"
                    )))
                });
            }
            _ => return Ok(outputs),
        };
        let (name, position) = (&self.name, (inputs.position)(row));
        let message = format!("network `{name}` returned {what} in the position {position}; return finite numbers");
        self.watch.call(|_| Err(PyValueError::new_err(message)))
    }

    /// The softmax of probabilities is nearly uniform, so a search would quietly lose the prior.
    fn gives_probabilities(&self, inputs: &NetworkInputs<'_>, logits: &[f32]) -> bool {
        let mut suspects = self.suspect_rows.load(Ordering::Relaxed);
        for (row, mask) in logits.chunks_exact(inputs.actions).zip(inputs.masks.chunks_exact(inputs.actions)) {
            if suspects < 0 {
                break;
            }
            let legal: Vec<f32> = row.iter().zip(mask).filter_map(|(&logit, &legal)| legal.then_some(logit)).collect();
            // Equal numbers give the same prior either way, and zeros and ones are as likely to be logits.
            if legal.iter().all(|&logit| logit == legal[0]) || legal.iter().all(|&logit| logit == 0.0 || logit == 1.0) {
                continue;
            }
            let adds_up = |tolerance: f32, fewest: usize| {
                [&legal, row].iter().any(|numbers| {
                    let total: f32 = numbers.iter().sum();
                    numbers.len() >= fewest && numbers.iter().all(|&x| x >= 0.0) && (total - 1.0).abs() < tolerance
                })
            };
            // One exact row is proof enough. Half-precision numbers add up only roughly.
            suspects = match (adds_up(1e-5, 3), adds_up(1e-2, 2)) {
                (true, _) => suspects + SUSPECT_ROWS,
                (_, true) => suspects + 1,
                _ => -1,
            };
        }
        // Another thread may have cleared the network meanwhile.
        let update = |now: i32| (now >= 0).then_some(suspects);
        self.suspect_rows.try_update(Ordering::Relaxed, Ordering::Relaxed, update).is_ok() && suspects >= SUSPECT_ROWS
    }
}
