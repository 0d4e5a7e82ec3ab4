//! What a Python game's `chance_outcomes` returns.

use plyground::game::Action;
use plyground::game::chance::fault_in_chances;
use pyo3::prelude::*;

/// The outcomes of one chance node. One that is a small whole number has that id, after those of the actions.
/// If any is something else, like a pair of dice, each has its place in the list.
#[derive(Default)]
pub struct Chances {
    pub outcomes: Vec<(Action, f64)>,
    objects: Vec<Py<PyAny>>,
}

impl Chances {
    /// The inner error says what the method should return instead. Outcomes that cannot happen are left out.
    pub fn read(answer: &Bound<'_, PyAny>, actions: usize) -> PyResult<Result<Self, String>> {
        let shape = || "a list of (outcome, probability), or [] where chance does not move".to_owned();
        let (mut chances, room) = (Self::default(), usize::from(Action::MAX) - actions);
        let Ok(pairs) = answer.try_iter() else { return Ok(if answer.is_none() { Ok(chances) } else { Err(shape()) }) };
        let (mut numbers, mut places) = (Some(Vec::new()), 0..room);
        for pair in pairs {
            let pair = pair?;
            let listed = || {
                pair.extract::<[Bound<'_, PyAny>; 2]>().and_then(|[outcome, chance]| Ok((outcome, chance.extract()?)))
            };
            let Ok((outcome, probability)) = pair.extract::<(Bound<'_, PyAny>, f64)>().or_else(|_| listed()) else {
                return Ok(Err(shape()));
            };
            let Some(place) = places.next() else { return Ok(Err(format!("at most {room} outcomes"))) };
            numbers = numbers.and_then(|mut numbers| {
                numbers.push(outcome.extract::<usize>().ok().filter(|&number| number < room)?);
                Some(numbers)
            });
            chances.outcomes.push(((actions + place) as Action, probability));
            chances.objects.push(outcome.unbind());
        }
        if let Some(fault) = fault_in_chances(&chances.outcomes).filter(|_| !chances.outcomes.is_empty()) {
            return Ok(Err(format!("chances that lie from 0 to 1 and add up to 1, but {fault}")));
        }
        for (outcome, number) in chances.outcomes.iter_mut().zip(numbers.into_iter().flatten()) {
            outcome.0 = (actions + number) as Action;
        }
        let possible =
            chances.outcomes.into_iter().zip(chances.objects).filter(|((_, probability), _)| *probability > 0.0);
        let (outcomes, objects) = possible.unzip();
        Ok(Ok(Self { outcomes, objects }))
    }

    /// What the game itself calls the outcome with this id.
    pub fn object(&self, id: Action) -> Option<&Py<PyAny>> {
        self.outcomes.iter().position(|&(outcome, _)| outcome == id).map(|place| &self.objects[place])
    }
}
