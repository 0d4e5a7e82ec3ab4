//! Reading a player's keys, and writing them back with their defaults filled in.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use super::MOST_THREADS;
use super::guest::Guests;
use super::timing::Pace;
use crate::input::format_duration;
use crate::model::Model;
use crate::search::{Budget, DEEPEST};
use crate::{Result, Spec};

const MOST_NODES: u64 = 1_000_000_000_000_000;
pub(super) const MOST_SIMS: u64 = 1_000_000_000;

/// Shows a prompt, and returns the line that a person types, or `None` at the end of the input.
pub(super) type Ask = Arc<dyn Fn(&str) -> Result<Option<String>> + Send + Sync>;

/// What the calling program has supplied for specs to use.
#[derive(Clone, Default)]
pub(super) struct Resources {
    /// Models in memory, by name.
    pub models: Vec<(String, Model)>,
    pub guests: Guests,
    pub ask: Option<Ask>,
    /// Whether turns will carry a clock.
    pub clocked: bool,
}

/// A spec as it was typed, and as it has been understood so far.
pub(super) struct Settings<'a> {
    pub typed: Spec,
    pub resources: &'a Resources,
    filled: Spec,
}

impl<'a> Settings<'a> {
    pub fn new(typed: Spec, keys: &[&str], resources: &'a Resources) -> Result<Self> {
        typed.allow(&[keys, &["name", "epsilon"]].concat())?;
        Ok(Self { filled: Spec::new("player", typed.name()), typed, resources })
    }

    /// Records a value that the player uses.
    pub fn show(&mut self, key: &str, value: impl Display) {
        self.filled.set(key, value);
    }

    /// Records a key as it was typed, if it was, and returns its value.
    pub fn text(&mut self, key: &str) -> Option<String> {
        let text = self.typed.text(key).map(String::from);
        text.inspect(|text| self.show(key, text))
    }

    pub fn optional<T>(&mut self, key: &str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: FromStr + PartialOrd + Display,
    {
        Ok(self.typed.number(key, range)?.inspect(|number| self.show(key, number)))
    }

    pub fn number<T>(&mut self, key: &str, range: RangeInclusive<T>, default: T) -> Result<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        let number = self.typed.number(key, range)?.unwrap_or(default);
        self.show(key, &number);
        Ok(number)
    }

    pub fn show_switch(&mut self, key: &str, on: bool) {
        self.show(key, if on { "on" } else { "off" });
    }

    /// The `deterministic` key of a player whose code we cannot see. Without it, we assume nothing.
    pub fn deterministic(&mut self) -> Result<bool> {
        Ok(self.typed.switch("deterministic")?.inspect(|&on| self.show_switch("deterministic", on)) == Some(true))
    }

    /// The `threads` key: how many work on one move.
    pub fn threads(&mut self) -> Result<usize> {
        Ok(self.optional("threads", 1..=MOST_THREADS)?.unwrap_or(1))
    }

    /// The `radius` key in a game that has one, and else 0.
    pub fn radius(&mut self, has_radius: bool, default: usize) -> Result<usize> {
        const RADII: RangeInclusive<usize> = 0..=50;
        if has_radius { self.number("radius", RADII, default) } else { self.typed.number("radius", RADII).map(|_| 0) }
    }

    /// The keys `depth`, `nodes`, `sims` and `time`. `default` applies if none is given.
    pub fn pace(&mut self, default: Budget) -> Result<Pace> {
        let typed = Budget {
            depth: self.typed.number("depth", 1..=DEEPEST)?,
            nodes: self.typed.number("nodes", 1..=MOST_NODES)?,
            sims: self.typed.number("sims", 1..=MOST_SIMS)?,
            time: self.typed.duration("time")?,
            strict: false,
        };
        let given = typed != Budget::default();
        let pace = Pace { budget: if given { typed } else { default }, given };
        if given || !self.resources.clocked {
            let Budget { depth, nodes, sims, time, .. } = pace.budget;
            let counts = [("depth", depth.map(u64::from)), ("nodes", nodes), ("sims", sims)];
            counts.into_iter().filter_map(|(key, count)| Some((key, count?))).for_each(|(key, n)| self.show(key, n));
            time.inspect(|&time| self.show("time", format_duration(time)));
        }
        Ok(pace)
    }

    /// Whether the player is expected to play against time.
    pub fn is_timed(&self, pace: &Pace) -> bool {
        pace.is_timed(self.resources.clocked)
    }

    /// The filled-in spec, `name` and `epsilon`.
    pub fn finish(mut self) -> Result<(String, Option<String>, f32)> {
        let epsilon = self.optional("epsilon", 0.0..=1.0)?.unwrap_or(0.0);
        let name = self.text("name");
        Ok((self.filled.to_string(), name, epsilon))
    }
}
