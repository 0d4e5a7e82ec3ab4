//! Many environments stepped in one call.

use numpy::{PyArray1, PyArray2, PyArray3, PyArray4, PyArrayMethods};
use plyground::game::{Action, Random};
use plyground::{Error, Result};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::actions;
use crate::episode::{Episode, Outcome, Rules, Saved};
use crate::errors::exception;
use crate::watch::STACK_BYTES;

const MOST_ENVS: usize = 1 << 20;
/// The elements in one batch of observations: a gibibyte.
const MOST_ELEMENTS: usize = 1 << 28;
const MOST_THREADS: usize = 1024;
/// Without an opponent a step is too short to be worth handing to a thread alone.
const BARE_STEPS_PER_TASK: usize = 256;

type Observations<'py> = Bound<'py, PyArray4<f32>>;
type Masks<'py> = Bound<'py, PyArray2<bool>>;
type Column<'py, T> = Bound<'py, PyArray1<T>>;
type Stepped<'py> =
    (Observations<'py>, Column<'py, f32>, Column<'py, bool>, Column<'py, bool>, Masks<'py>, Column<'py, bool>);
/// A member's index, and the member with its observation and mask, as zipping gives them.
type Row<'a> = (usize, ((&'a mut Member, &'a mut [f32]), &'a mut [bool]));

/// When an environment whose episode has ended starts the next.
#[derive(Clone, Copy, PartialEq)]
enum Restart {
    SameStep,
    NextStep,
    Never,
}

struct Member {
    episode: Episode,
    last: Outcome,
    /// The observation that ended the episode before, if the last step restarted this one.
    last_seen: Vec<f32>,
}

#[pyclass(module = "plyground._native")]
pub struct Batch {
    rules: Py<Rules>,
    members: Vec<Member>,
    restart: Restart,
    pool: Option<rayon::ThreadPool>,
    /// The seed of the next call of `sample`.
    #[pyo3(get, set)]
    sample_seed: u64,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(rules: Py<Rules>, count: i64, restart: &str, threads: i64) -> PyResult<Self> {
        let most = MOST_ENVS.min(MOST_ELEMENTS / rules.get().observation_size().max(1));
        let within = |key: &str, value: i64, most: usize| {
            let problem = || exception(Error::input(format!("`{key}` is {value}; use a number from 1 to {most}")));
            usize::try_from(value).ok().filter(|value| (1..=most).contains(value)).ok_or_else(problem)
        };
        let (count, threads) = (within("num_envs", count, most)?, within("threads", threads, MOST_THREADS)?);
        let restart = match restart {
            "SameStep" => Restart::SameStep,
            "NextStep" => Restart::NextStep,
            _ => Restart::Never,
        };
        let pool = (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES));
        let pool = pool.map(rayon::ThreadPoolBuilder::build).transpose();
        let pool = pool.map_err(|cause| exception(Error::failed(format!("cannot start the threads: {cause}"))))?;
        let members = (0..count).map(|_| Member::new(Episode::new(rules.get()))).collect();
        Ok(Self { rules, members, restart, pool, sample_seed: 0 })
    }

    fn save(&self) -> Vec<(Saved, Vec<f32>)> {
        self.members.iter().map(|member| (member.episode.save(), member.last_seen.clone())).collect()
    }

    fn restore(&mut self, saved: Vec<(Saved, Vec<f32>)>) -> PyResult<()> {
        for (member, (saved, last_seen)) in self.members.iter_mut().zip(saved) {
            *member = Member {
                last_seen,
                ..Member::new(self.rules.get().checked(Episode::restore(self.rules.get(), saved))?)
            };
        }
        Ok(())
    }

    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        chosen: Vec<bool>,
        seeds: Vec<Option<u64>>,
        position: Option<&str>,
    ) -> PyResult<(Observations<'py>, Masks<'py>)> {
        self.each(py, |rules, index, member| {
            if chosen.get(index) == Some(&true) {
                member.episode.reset(rules, seeds.get(index).copied().flatten(), position)?;
                member.last_seen.clear();
            }
            Ok(())
        })
    }

    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> PyResult<Stepped<'py>> {
        let (py, rules, restart) = (actions.py(), self.rules.get(), self.restart);
        let actions = actions::many(actions, rules.actions, self.members.len())?;
        for (index, (Member { episode, .. }, &action)) in self.members.iter().zip(&actions).enumerate() {
            if !(episode.ended && restart == Restart::NextStep) {
                episode.check(rules, action).or_else(|error| rules.checked(Err(at(index, error))))?;
            }
        }
        let (observations, masks) =
            self.each(py, |rules, index, member| member.step(rules, actions[index], restart))?;
        let flags = |flag: fn(&Outcome) -> bool| self.column(py, |member| flag(&member.last));
        let (terminated, truncated) = (flags(|last| last.terminated), flags(|last| last.truncated));
        let rewards = self.column(py, |member| member.last.reward);
        Ok((observations, rewards, terminated, truncated, masks, flags(|last| last.illegal)))
    }

    fn look<'py>(&mut self, py: Python<'py>) -> PyResult<(Observations<'py>, Masks<'py>)> {
        self.each(py, |_, _, _| Ok(()))
    }

    fn final_observations<'py>(&self, py: Python<'py>) -> PyResult<Observations<'py>> {
        let [planes, rows, cols] = self.rules.get().shape;
        let array = PyArray4::zeros(py, [self.members.len(), planes, rows, cols], false);
        let mut writer = array.readwrite();
        for (member, out) in self.members.iter().zip(writer.as_slice_mut()?.chunks_exact_mut(planes * rows * cols)) {
            out.iter_mut().zip(&member.last_seen).for_each(|(out, &seen)| *out = seen);
        }
        Ok(array)
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> Column<'py, i64> {
        let mut random = Random::new(self.sample_seed);
        self.sample_seed = random.bits();
        self.column(py, |member| member.episode.env.legal().sample(&mut random).map_or(0, i64::from))
    }

    fn seats<'py>(&self, py: Python<'py>) -> Column<'py, i64> {
        self.column(py, |member| member.episode.seat().index() as i64)
    }

    fn positions(&self) -> PyResult<Vec<String>> {
        self.rules.get().checked(Ok(self.members.iter().map(|member| member.episode.env.position()).collect()))
    }

    fn picture<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyArray3<u8>>> {
        self.rules.get().checked(Ok(crate::picture::draw(py, &*self.members[index].episode.env)?))
    }

    fn text(&self, index: usize) -> PyResult<String> {
        self.rules.get().checked(Ok(self.members[index].episode.env.render()))
    }
}

impl Batch {
    fn column<'py, T: numpy::Element>(&self, py: Python<'py>, of: impl FnMut(&Member) -> T) -> Column<'py, T> {
        PyArray1::from_iter(py, self.members.iter().map(of))
    }

    /// Changes each member without the GIL, and returns new arrays of what they then show.
    fn each<'py>(
        &mut self,
        py: Python<'py>,
        change: impl Fn(&Rules, usize, &mut Member) -> Result<()> + Sync,
    ) -> PyResult<(Observations<'py>, Masks<'py>)> {
        let (rules, members, pool) = (self.rules.get(), &mut self.members, &self.pool);
        let ([planes, rows, cols], size) = (rules.shape, rules.observation_size());
        // Every element is written below, so zeroing them first would be wasted.
        let empty = py.import("numpy")?.getattr("empty")?;
        let observations: Observations = empty.call1(([members.len(), planes, rows, cols], "f4"))?.cast_into()?;
        let masks = PyArray2::zeros(py, [members.len(), rules.actions], false);
        let (mut observation_writer, mut mask_writer) = (observations.readwrite(), masks.readwrite());
        let (seen, legal) = (observation_writer.as_slice_mut()?, mask_writer.as_slice_mut()?);
        let one = |(index, ((member, seen), legal)): Row<'_>| {
            change(rules, index, member).map_err(|error| at(index, error))?;
            member.episode.observe(rules, member.episode.seat(), seen);
            member.episode.mask(legal);
            Ok(())
        };
        let per_task = if rules.has_opponent() { 1 } else { BARE_STEPS_PER_TASK };
        rules.detached(py, || match pool {
            None => {
                let all = members.iter_mut().zip(seen.chunks_exact_mut(size));
                all.zip(legal.chunks_exact_mut(rules.actions)).enumerate().try_for_each(one)
            }
            Some(pool) => pool.install(|| {
                let all = members.par_iter_mut().zip(seen.par_chunks_exact_mut(size));
                all.zip(legal.par_chunks_exact_mut(rules.actions)).enumerate().with_min_len(per_task).try_for_each(one)
            }),
        })?;
        Ok((observations, masks))
    }
}

impl Member {
    fn new(episode: Episode) -> Self {
        Self { episode, last: Outcome::default(), last_seen: Vec::new() }
    }

    #[inline]
    fn step(&mut self, rules: &Rules, action: Action, restart: Restart) -> Result<()> {
        self.last_seen.clear();
        if self.episode.ended {
            self.last = Outcome::default();
            return self.episode.reset(rules, None, None);
        }
        self.last = self.episode.step(rules, action)?;
        if self.episode.ended && restart == Restart::SameStep {
            self.last_seen.resize(rules.observation_size(), 0.0);
            self.episode.observe(rules, self.episode.seat(), &mut self.last_seen);
            self.episode.reset(rules, None, None)?;
        }
        Ok(())
    }
}

#[cold]
fn at(index: usize, error: Error) -> Error {
    error.at(format_args!("environment {index}"))
}
