//! Reading a player's keys, and writing them back with their defaults filled in.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use super::MOST_THREADS;
use super::guest::Guests;
use super::profile::Profile;
use super::timing::Pace;
use crate::input::{Setting, SettingValue, Settings, advice, excerpt, format_duration};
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
pub(super) struct SpecReader<'a> {
    pub typed: Spec,
    pub game: &'a Profile<'a>,
    pub resources: &'a Resources,
    /// The spec with its defaults filled in.
    pub filled: Spec,
    /// The settings that a tuner may vary.
    pub tunable: Vec<Setting>,
    /// Whether the player always plays the same game from the same opening, given no clock.
    pub deterministic: bool,
}

impl<'a> SpecReader<'a> {
    pub fn new(typed: Spec, game: &'a Profile<'a>, resources: &'a Resources) -> Self {
        let filled = Spec::new("player", typed.name());
        Self { typed, game, resources, filled, tunable: Vec::new(), deterministic: false }
    }

    /// Refuses a key that is neither among the everyday `keys` nor among the `expert` ones. Those are suggested
    /// for a near miss, but never listed.
    pub fn allow(&self, keys: &[&str], expert: &[&[&str]]) -> Result<()> {
        let everyday = [keys, &["name", "epsilon"]].concat();
        let all = [everyday.clone(), expert.concat()].concat();
        match self.typed.pairs().find(|(key, _)| !all.contains(key)) {
            Some((key, _)) if !advice(key, &all).ends_with('?') => {
                Err(self.typed.error(format!("unknown key `{}`", excerpt(key)), advice(key, &everyday)))
            }
            _ => self.typed.allow(&all),
        }
    }

    /// Records settings that have been read. Only those that were typed show in the spec, and a tuner is offered
    /// only those that are `in_use`.
    pub fn record(&mut self, settings: Vec<Setting>, in_use: bool) {
        for setting in &settings {
            self.typed.text(setting.key).inspect(|_| self.filled.set(setting.key, setting.text(setting.value)));
        }
        self.tunable.extend(settings.into_iter().filter(|_| in_use));
    }

    /// Offers a tuner a key that has been read, and whose useful range is narrower than what a spec may give.
    pub fn offer(&mut self, setting: Setting, value: impl SettingValue) {
        self.tunable.push(Setting { value: value.number(), ..setting });
    }

    /// Reads and records one setting.
    pub fn setting<T: SettingValue>(&mut self, mut setting: Setting, in_use: bool) -> Result<T> {
        setting.read(&self.typed)?;
        let value = T::from_number(setting.value);
        self.record(vec![setting], in_use);
        Ok(value)
    }

    /// Reads and records a struct of settings. `defaults` may replace its own.
    pub fn settings<S: Settings>(&mut self, defaults: &Spec, in_use: bool) -> Result<S> {
        let mut list = S::default().list();
        for setting in &mut list {
            setting.read(defaults)?;
            setting.default = setting.value;
            setting.read(&self.typed)?;
        }
        let settings = S::from_list(&list);
        self.record(list, in_use);
        Ok(settings)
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
    pub fn read_deterministic(&mut self) -> Result<()> {
        let typed = self.typed.switch("deterministic")?;
        self.deterministic = typed.inspect(|&on| self.show_switch("deterministic", on)) == Some(true);
        Ok(())
    }

    /// The `threads` key: how many work on one move.
    pub fn threads(&mut self) -> Result<usize> {
        Ok(self.optional("threads", 1..=MOST_THREADS)?.unwrap_or(1))
    }

    /// The `radius` key in a game that has one, and else 0.
    pub fn radius(&mut self, default: i32) -> Result<usize> {
        const RADII: RangeInclusive<i32> = 0..=50;
        if !self.game.has_radius {
            return self.typed.number("radius", RADII).map(|_| 0);
        }
        let radius = self.number("radius", RADII, default)?;
        let help = "Keep to the cells within this many of a stone; 0 is every cell";
        self.offer(Setting::new("radius", help, 0..=radius.max(4), default), radius);
        Ok(radius as usize)
    }

    /// The keys `depth`, `nodes`, `sims` and `time`. `default` applies if none is given.
    pub fn pace(&mut self, default: Budget) -> Result<Pace> {
        let typed = Budget {
            depth: self.typed.number("depth", 1..=DEEPEST)?,
            nodes: self.typed.number("nodes", 1..=MOST_NODES)?,
            sims: self.typed.number("sims", 1..=MOST_SIMS)?,
            time: self.typed.duration("time")?,
            ..Budget::default()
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
}
