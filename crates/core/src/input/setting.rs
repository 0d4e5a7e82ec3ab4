//! Named, typed numbers that a spec can change at run time, and that a tuner can vary.

use std::ops::RangeInclusive;

use super::Spec;
use crate::Result;

/// Which numbers a [`Setting`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingKind {
    /// `off` and `on`, which count as 0 and 1.
    Switch,
    /// Whole numbers.
    Integer,
    /// Any number.
    Real,
}

/// A key of a player's spec whose value can be tuned.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The key in a spec.
    pub key: &'static str,
    /// What it does, in one line.
    pub help: &'static str,
    /// Which numbers it takes.
    pub kind: SettingKind,
    /// The values that a tuner may try.
    pub range: RangeInclusive<f64>,
    /// What the player uses if its spec leaves the key out.
    pub default: f64,
    /// What the player uses.
    pub value: f64,
}

impl Setting {
    /// A setting that has its default.
    pub fn new<T: SettingValue>(key: &'static str, help: &'static str, range: RangeInclusive<T>, default: T) -> Self {
        let (range, default) = (range.start().number()..=range.end().number(), default.number());
        Self { key, help, kind: T::KIND, range, default, value: default }
    }

    /// The nearest value that the setting takes, as a spec writes it.
    pub fn text(&self, value: f64) -> String {
        let value = value.clamp(*self.range.start(), *self.range.end());
        match self.kind {
            SettingKind::Switch => if value >= 0.5 { "on" } else { "off" }.into(),
            SettingKind::Integer => (value.round() as i64).to_string(),
            SettingKind::Real => (value as f32).to_string(),
        }
    }

    /// Takes the value that `spec` gives, if it gives one.
    ///
    /// # Errors
    /// A value of another kind, or outside the range.
    pub fn read(&mut self, spec: &Spec) -> Result<()> {
        let (low, high) = (*self.range.start(), *self.range.end());
        let typed = match self.kind {
            SettingKind::Switch => spec.switch(self.key)?.map(f64::from),
            SettingKind::Integer => spec.number(self.key, low as i32..=high as i32)?.map(f64::from),
            SettingKind::Real => spec.number(self.key, low..=high)?,
        };
        self.value = typed.unwrap_or(self.value);
        Ok(())
    }
}

/// A type that a [`Setting`] can have.
pub trait SettingValue: Copy {
    /// The numbers that stand for its values.
    const KIND: SettingKind;

    /// The number that stands for this value.
    fn number(self) -> f64;

    /// The value that a number of its kind stands for.
    fn from_number(number: f64) -> Self;
}

impl SettingValue for bool {
    const KIND: SettingKind = SettingKind::Switch;

    fn number(self) -> f64 {
        self.into()
    }

    fn from_number(number: f64) -> Self {
        number != 0.0
    }
}

impl SettingValue for i32 {
    const KIND: SettingKind = SettingKind::Integer;

    fn number(self) -> f64 {
        self.into()
    }

    fn from_number(number: f64) -> Self {
        number as Self
    }
}

impl SettingValue for f32 {
    const KIND: SettingKind = SettingKind::Real;

    /// By way of its digits, so that 0.1 does not become 0.10000000149.
    fn number(self) -> f64 {
        self.to_string().parse().expect("a float reads back")
    }

    fn from_number(number: f64) -> Self {
        number as Self
    }
}

/// A struct of settings, as [`settings!`](crate::settings) declares one.
pub trait Settings: Default {
    /// Its fields, which are the keys.
    const KEYS: &[&str];

    /// Each field as a setting whose default is the field's value.
    fn list(&self) -> Vec<Setting>;

    /// The struct with the values of such a list.
    fn from_list(list: &[Setting]) -> Self;
}

/// Declares a struct of [`Settings`]. A field is its help in one line, and `key: type = default, range;`.
#[macro_export]
macro_rules! settings {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident {
        $(#[doc = $help:literal] $key:ident: $type:ty = $default:expr, $range:expr;)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        $visibility struct $name {
            $(#[doc = $help] pub $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl $crate::input::Settings for $name {
            const KEYS: &[&str] = &[$(stringify!($key),)*];

            fn list(&self) -> Vec<$crate::input::Setting> {
                vec![$($crate::input::Setting::new(stringify!($key), $help.trim(), $range, self.$key),)*]
            }

            fn from_list(list: &[$crate::input::Setting]) -> Self {
                let [$($key),*] = list else { unreachable!("a list has a setting for each field") };
                Self { $($key: $crate::input::SettingValue::from_number($key.value),)* }
            }
        }
    };
}
