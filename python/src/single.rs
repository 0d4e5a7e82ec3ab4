//! One environment.

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use plyground::game::{Action, Seat};
use pyo3::prelude::*;

use crate::actions;
use crate::episode::{Episode, Rules, Saved};

type Observation<'py> = Bound<'py, PyArray3<f32>>;
type Mask<'py> = Bound<'py, PyArray1<bool>>;

const PLACE: &str = "environment 0";

#[pyclass(module = "plyground._native")]
pub struct Env {
    rules: Py<Rules>,
    episode: Episode,
}

#[pymethods]
impl Env {
    #[new]
    #[pyo3(signature = (rules, saved=None))]
    fn new(rules: Py<Rules>, saved: Option<Saved>) -> PyResult<Self> {
        let episode = match saved {
            Some(saved) => rules.get().checked(Episode::restore(rules.get(), saved))?,
            None => Episode::new(rules.get()),
        };
        Ok(Self { rules, episode })
    }

    fn save(&self) -> Saved {
        self.episode.save()
    }

    fn reset(&mut self, py: Python<'_>, seed: Option<u64>, position: Option<&str>) -> PyResult<()> {
        let (rules, episode) = (self.rules.get(), &mut self.episode);
        rules.detached(py, || episode.reset(rules, seed, position))
    }

    fn step<'py>(
        &mut self,
        action: &Bound<'py, PyAny>,
    ) -> PyResult<(Observation<'py>, f32, bool, bool, Mask<'py>, bool)> {
        let (py, rules, episode) = (action.py(), self.rules.get(), &mut self.episode);
        let action = actions::one(action, rules.actions, PLACE)?;
        if let Err(error) = episode.check(rules, action) {
            return rules.checked(Err(error.at(PLACE)));
        }
        // A lone move takes less time than releasing the GIL does.
        let outcome = if rules.has_opponent() {
            rules.detached(py, || episode.step(rules, action))?
        } else {
            rules.checked(episode.step(rules, action))?
        };
        let (observation, mask) = (self.observe(py, None)?, self.mask(py)?);
        Ok((observation, outcome.reward, outcome.terminated, outcome.truncated, mask, outcome.illegal))
    }

    #[pyo3(signature = (seat=None))]
    fn observe<'py>(&self, py: Python<'py>, seat: Option<usize>) -> PyResult<Observation<'py>> {
        let (rules, episode) = (self.rules.get(), &self.episode);
        let viewer = seat.map_or(episode.seat(), |seat| Seat::BOTH[seat % rules.players]);
        let array = PyArray3::zeros(py, rules.shape, false);
        episode.observe(rules, viewer, array.readwrite().as_slice_mut()?);
        rules.checked(Ok(array))
    }

    fn mask<'py>(&self, py: Python<'py>) -> PyResult<Mask<'py>> {
        let array = PyArray1::zeros(py, self.rules.get().actions, false);
        self.episode.mask(array.readwrite().as_slice_mut()?);
        Ok(array)
    }

    fn legal_actions(&self) -> Vec<Action> {
        self.episode.env.legal().iter().collect()
    }

    fn seat(&self) -> usize {
        self.episode.seat().index()
    }

    fn position(&self) -> PyResult<String> {
        self.rules.get().checked(Ok(self.episode.env.position()))
    }

    fn picture<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        self.rules.get().checked(Ok(crate::picture::draw(py, &*self.episode.env)?))
    }

    fn text(&self) -> PyResult<String> {
        self.rules.get().checked(Ok(self.episode.env.render()))
    }
}
