//! Simultaneous perturbation stochastic approximation (Spall, 1992), with iterate averaging (Polyak and
//! Juditsky, 1992).
//!
//! A duel moves every value up or down at random for one player, and the opposite way for the other. All values
//! then take a small step towards the winner's. The answer is their mean over the second half of the path.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::parameters::Parameter;
use crate::game::Random;
use crate::input::SettingKind;

/// The duels that are played from the same values, and so can run side by side. It is fixed, so that the
/// result does not depend on the threads.
pub(super) const DUELS_IN_A_STEP: u64 = 16;
/// A duel first moves a value by this share of its range, but at most so far on its [`Axis`]: about a factor of 2.
const PERTURBATION: f64 = 0.25;
const LARGEST_PERTURBATION: f64 = 0.7;
/// A lead of one standard deviation first moves a value by this share of its perturbation.
const GAIN: f64 = 0.08;
/// A lead counts for at most this many standard deviations, since points have heavy tails.
const LARGEST_LEAD: f64 = 3.0;
/// The weight of the newest step in [`Step::mean_square_lead`].
const NEWEST_SHARE: f64 = 0.2;

/// Where the tuning stands after some games. A stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub games: u64,
    /// Not rounded, so a switch may be anywhere from 0 to 1.
    pub values: BTreeMap<String, f64>,
    /// Dividing by its root makes the gain the same for wins, margins and points.
    mean_square_lead: f64,
}

/// The values of a duel's two players.
pub(super) type Duel = [Vec<f64>; 2];

impl Step {
    pub fn first(parameters: &[Parameter]) -> Self {
        let values = parameters.iter().map(|parameter| (parameter.key.clone(), parameter.clamp(parameter.start)));
        Self { games: 0, values: values.collect(), mean_square_lead: 0.0 }
    }

    pub fn duel(&self, parameters: &[Parameter], random: &mut Random) -> Duel {
        let shrinking = decay(self.games, 1000.0, 0.2);
        let perturb = |parameter: &Parameter| {
            let (axis, value) = (Axis::of(parameter), self.values[&parameter.key]);
            let sign = random.pick(&[-1.0, 1.0]);
            // Whole numbers are rounded at random, by one draw for both, which keeps their mean.
            let dither = f64::from(random.unit()) - 0.5;
            [sign, -sign].map(|sign: f64| {
                let moved = axis.moved(value, sign * shrinking * axis.perturbation);
                parameter.round(match parameter.kind {
                    SettingKind::Real => moved,
                    _ => value + sign * (moved - value).abs().max(0.5) + dither,
                })
            })
        };
        let (first, second) = parameters.iter().map(perturb).map(|[first, second]| (first, second)).unzip();
        [first, second]
    }

    /// The next step, given each duel's lead of its first player.
    pub fn next(&self, parameters: &[Parameter], duels: &[Duel], leads: &[f64]) -> Self {
        let newest = leads.iter().map(|lead| lead * lead).sum::<f64>() / leads.len() as f64;
        let share = if self.mean_square_lead > 0.0 { NEWEST_SHARE } else { 1.0 };
        let mean_square_lead = (1.0 - share) * self.mean_square_lead + share * newest;
        let deviation = mean_square_lead.sqrt().max(f64::MIN_POSITIVE);
        let gain = GAIN * decay(self.games, 100.0, 0.6);
        let update = |(index, parameter): (usize, &Parameter)| {
            let pull = |([first, second], lead): (&Duel, &f64)| {
                let direction = first[index].total_cmp(&second[index]) as i8;
                f64::from(direction) * (lead / deviation).clamp(-LARGEST_LEAD, LARGEST_LEAD)
            };
            let (axis, pull) = (Axis::of(parameter), duels.iter().zip(leads).map(pull).sum::<f64>());
            let moved = axis.moved(self.values[&parameter.key], gain * axis.perturbation * pull);
            (parameter.key.clone(), parameter.clamp(moved))
        };
        let values = parameters.iter().enumerate().map(update).collect();
        Self { games: self.games + 2 * duels.len() as u64, values, mean_square_lead }
    }
}

/// The values that a path, which is never empty, points to.
pub(super) fn answer(parameters: &[Parameter], path: &[Step]) -> Vec<f64> {
    let later = &path[path.len() / 2..];
    let mean = |key: &str| later.iter().map(|step| step.values[key]).sum::<f64>() / later.len() as f64;
    parameters.iter().map(|parameter| parameter.round(mean(&parameter.key))).collect()
}

/// Falls from 1 as a power of the games. It does not depend on their total, so a tuning can be extended.
fn decay(games: u64, delay: f64, power: f64) -> f64 {
    (1.0 + games as f64 / delay).powf(-power)
}

/// The scale on which a value moves: the inverse hyperbolic sine, which is linear up to about the size of the
/// start and logarithmic beyond. So a range like 0 to 1000 suits a value near 1.
struct Axis {
    size: f64,
    perturbation: f64,
}

impl Axis {
    fn of(parameter: &Parameter) -> Self {
        let ([low, high], size) = (parameter.range, parameter.size());
        let length = (high / size).asinh() - (low / size).asinh();
        Self { size, perturbation: (PERTURBATION * length).min(LARGEST_PERTURBATION) }
    }

    fn moved(&self, value: f64, distance: f64) -> f64 {
        self.size * ((value / self.size).asinh() + distance).sinh()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tunes by simulated games of a player whose Elo is known.
    fn tuned(parameters: &[Parameter], elo: impl Fn(&[f64]) -> f64, games: u64, seed: u64) -> Vec<f64> {
        let (mut path, mut random) = (vec![Step::first(parameters)], Random::new(seed));
        while let Some(step) = path.last().filter(|step| step.games < games) {
            let duels: Vec<Duel> = (0..DUELS_IN_A_STEP).map(|_| step.duel(parameters, &mut random)).collect();
            let play = |[first, second]: &Duel| {
                let chance = 1.0 / (1.0 + 10_f64.powf((elo(second) - elo(first)) / 400.0));
                (0..2).map(|_| if f64::from(random.unit()) < chance { 1.0 } else { -1.0 }).sum()
            };
            let leads: Vec<f64> = duels.iter().map(play).collect();
            path.push(step.next(parameters, &duels, &leads));
        }
        answer(parameters, &path)
    }

    fn parameter(key: &str, kind: SettingKind, range: [f64; 2], start: f64) -> Parameter {
        Parameter { key: key.into(), kind, range, start }
    }

    #[test]
    fn numbers_and_switches_are_tuned_together() {
        let parameters = [
            parameter("wide", SettingKind::Real, [0.0, 1000.0], 1.0),
            parameter("signed", SettingKind::Real, [-5.0, 5.0], 0.0),
            parameter("whole", SettingKind::Integer, [1.0, 12.0], 8.0),
            parameter("helps", SettingKind::Switch, [0.0, 1.0], 0.0),
            parameter("hurts", SettingKind::Switch, [0.0, 1.0], 1.0),
        ];
        let elo = |x: &[f64]| {
            -60.0 * ((x[0] + 0.1) / 4.1).ln().powi(2) - 10.0 * (x[1] + 2.0).powi(2) - 4.0 * (x[2] - 4.0).powi(2)
                + 40.0 * (x[3] - 1.0)
                - 40.0 * x[4]
        };
        assert!(elo(&parameters.each_ref().map(|parameter| parameter.start)) < -280.0);
        for seed in 0..10 {
            let values = tuned(&parameters, elo, 8000, seed);
            assert!(elo(&values) > -15.0, "{values:?}");
        }
    }

    #[test]
    fn a_best_value_past_the_range_gives_its_end() {
        let parameters = [parameter("more", SettingKind::Integer, [2.0, 6.0], 1.0)];
        assert_eq!(tuned(&parameters, |x| 100.0 * x[0], 2000, 1), [6.0]);
    }
}
