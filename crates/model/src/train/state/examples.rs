//! What is played and not yet forgotten, in a [`State`].

use super::{Saver, State, unfit};
use crate::Result;
use crate::game::{Action, Feature};
use crate::train::examples::{Examples, Limits, MoveTarget, Span, Trace, ValueExample};
use crate::train::kind::Losses;
use crate::train::packed::add_example;
use crate::train::replay::ReplayBuffer;

/// The learner's work, done and due.
#[derive(Default)]
pub struct Backlog {
    /// The last round, which is not in the buffer yet.
    pub played: Vec<Examples>,
    pub replay: ReplayBuffer,
    /// The steps that the buffer's newest round still pays for.
    pub steps_due: u64,
    /// Since they were last taken.
    pub losses: Losses,
}

impl Backlog {
    pub fn save(&self, state: &mut Saver<'_>) {
        state.put_value("losses", &self.losses);
        state.put_value("steps_due", &self.steps_due);
        state.put_value("replay", &self.replay.rounds().len());
        put_round(state, "played", &self.played);
        self.replay.rounds().enumerate().for_each(|(age, round)| put_round(state, &format!("replay.{age}"), round));
    }

    pub fn restore(&mut self, state: &State, limits: &Limits) -> Result<()> {
        let checked = |name: &str, round: Vec<Examples>| {
            if round.iter().all(|part| part.fit(limits)) { Ok(round) } else { Err(unfit(name)) }
        };
        // In version 1 a resnet had entries of its own, and a pattern model never had steps due.
        if state.has("net.steps_due") {
            let (value, prior, steps) = state.value("net.losses")?;
            (self.losses, self.steps_due) = ([(value, steps), (prior, steps)], state.value("net.steps_due")?);
            for age in (0..state.get::<u64>("replay")?.len()).rev() {
                self.replay.add(checked("replay", vec![resnet_round_1(state, &format!("replay.{age}"))?])?, usize::MAX);
            }
        } else {
            self.losses = state.value("losses")?;
            self.steps_due = if state.has("steps_due") { state.value("steps_due")? } else { 0 };
            self.played = checked("played", round(state, "played")?)?;
            for age in (0..state.value::<usize>("replay")?).rev() {
                self.replay.add(checked("replay", round(state, &format!("replay.{age}"))?)?, usize::MAX);
            }
        }
        if self.steps_due == 0 || !self.replay.is_empty() { Ok(()) } else { Err(unfit("replay")) }
    }
}

fn put_round(state: &mut Saver<'_>, name: &str, round: &[Examples]) {
    state.put(name, round.iter().map(|part| part.games));
    for (task, Examples { games: _, positions: _, values, traces, priors, features, moves }) in round.iter().enumerate()
    {
        let name = |part: &str| format!("{name}.{task}.{part}");
        let feature = |feature: &Feature| (feature.index() as u32) << 8 | u32::from(feature.count());
        let value = |&ValueExample { features: Span(start, end), stage, target }: &ValueExample| {
            [start, end, stage as u32, target.to_bits()]
        };
        let target =
            |&MoveTarget { features: Span(start, end), probability }: &MoveTarget| [start, end, probability.to_bits()];
        state.put(&name("features"), features.iter().map(feature));
        state.put(&name("values"), values.iter().flat_map(value));
        if !traces.is_empty() {
            let trace = |trace: &Trace| [trace.estimate.unwrap_or(f32::NAN).to_bits(), trace.is_last.into()];
            state.put(&name("traces"), traces.iter().flat_map(trace));
        }
        state.put(&name("priors"), priors.iter().flat_map(|&Span(start, end)| [start, end]));
        state.put(&name("moves"), moves.iter().flat_map(target));
    }
}

fn round(state: &State, name: &str) -> Result<Vec<Examples>> {
    let part = |(task, games): (usize, u64)| {
        let name = |part: &str| format!("{name}.{task}.{part}");
        let trace = |[estimate, is_last]: [u32; 2]| Trace {
            estimate: Some(f32::from_bits(estimate)).filter(|estimate| !estimate.is_nan()),
            is_last: is_last != 0,
        };
        Ok(Examples {
            games,
            traces: if state.has(&name("traces")) { rows(state, &name("traces"), trace)? } else { Vec::new() },
            positions: Vec::new(),
            features: rows(state, &name("features"), |[bits]| Feature::times(bits as usize >> 8, bits as u8))?,
            values: rows(state, &name("values"), |[start, end, stage, target]| ValueExample {
                features: Span(start, end),
                stage: stage as usize,
                target: f32::from_bits(target),
            })?,
            priors: rows(state, &name("priors"), |[start, end]| Span(start, end))?,
            moves: rows(state, &name("moves"), |[start, end, probability]| MoveTarget {
                features: Span(start, end),
                probability: f32::from_bits(probability),
            })?,
        })
    };
    state.get(name)?.into_iter().enumerate().map(part).collect()
}

fn rows<const N: usize, T>(state: &State, name: &str, read: impl Fn([u32; N]) -> T) -> Result<Vec<T>> {
    Ok(state.get(name)?.as_chunks().0.iter().copied().map(read).collect())
}

/// Each position is a string of bits of one length, a value, and the end of its part of the moves.
fn resnet_round_1(state: &State, name: &str) -> Result<Examples> {
    let part = |part: &str| format!("{name}.{part}");
    let (values, bits): (Vec<f32>, _) = (state.get(&part("values"))?, state.bytes(&part("bits"))?);
    let (ends, actions): (Vec<u64>, Vec<Action>) =
        (state.get_exactly(&part("ends"), values.len())?, state.get(&part("actions"))?);
    let moves: Vec<_> = actions.into_iter().zip(state.get(&part("probabilities"))?).collect();
    let (mut examples, mut start) = (Examples::default(), 0);
    for ((bits, &value), end) in bits.chunks((bits.len() / values.len().max(1)).max(1)).zip(&values).zip(ends) {
        let prior = moves.get(std::mem::replace(&mut start, end as usize)..end as usize).ok_or_else(|| unfit(name))?;
        add_example(&mut examples, bits, value, prior);
    }
    Ok(examples)
}
