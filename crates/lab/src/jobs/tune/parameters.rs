//! From `--vary` to the values that a tuning moves, and from those back to a player's spec.

use serde_json::Value;

use crate::dynamic::DynEntrant;
use crate::input::{SettingKind, advice, excerpt};
use crate::{Error, Result, Spec};

/// Ranges end within this of zero, so that whole numbers stay exact.
const LARGEST: f64 = 1e15;
/// The ways to write a switch: off, then on.
const SWITCH_WORDS: [[&str; 2]; 2] = [["off", "on"], ["false", "true"]];

/// A value to tune. A switch is 0 or 1.
#[derive(Clone, Debug)]
pub(super) struct Parameter {
    pub key: String,
    pub kind: SettingKind,
    pub range: [f64; 2],
    /// The player's own value, which may be outside the range.
    pub start: f64,
}

impl Parameter {
    pub fn clamp(&self, value: f64) -> f64 {
        value.clamp(self.range[0], self.range[1])
    }

    /// The size of a usual value, which is never zero.
    pub fn size(&self) -> f64 {
        match self.clamp(self.start).abs() {
            _ if self.kind == SettingKind::Switch => 1.0,
            0.0 => (self.range[1] - self.range[0]) / 10.0,
            size => size,
        }
    }

    /// The nearest value that a player is given: a whole number, or one with about four digits.
    pub fn round(&self, value: f64) -> f64 {
        let size = self.size().min(self.range[1] - self.range[0]);
        let decimals = if self.kind == SettingKind::Real { (3.0 - size.log10().floor()) as usize } else { 0 };
        // Adding zero turns a negative zero into zero.
        self.clamp(format!("{value:.decimals$}").parse().unwrap_or(value)) + 0.0
    }

    pub fn text(&self, value: f64) -> String {
        if self.kind == SettingKind::Switch { SWITCH_WORDS[0][value as usize].into() } else { value.to_string() }
    }

    pub fn json(&self, value: f64) -> Value {
        match self.kind {
            SettingKind::Switch => (value == 1.0).into(),
            SettingKind::Integer => (value as i64).into(),
            SettingKind::Real => value.into(),
        }
    }
}

/// `{key=start}` anywhere in a spec, such as in an outside engine's options.
struct Placeholder<'a> {
    key: &'a str,
    start: &'a str,
}

impl<'a> Placeholder<'a> {
    fn all_in(player: &'a str) -> impl Iterator<Item = Self> {
        let pairs = player.split('{').skip(1).filter_map(|rest| rest.split_once('}')?.0.split_once('='));
        pairs.map(|(key, start)| Self { key, start }).filter(|found| found.value().is_some())
    }

    fn switch_words(&self) -> Option<[&'static str; 2]> {
        SWITCH_WORDS.into_iter().find(|words| words.contains(&self.start))
    }

    fn value(&self) -> Option<f64> {
        self.switch_words().map(|[_, on]| f64::from(self.start == on)).or_else(|| number(self.start))
    }
}

/// The player with these values. Placeholders that are not among them take their starts.
pub(super) fn spec(player: &str, parameters: &[Parameter], values: &[f64]) -> Result<String> {
    let (mut text, mut keys) = (player.to_owned(), parameters.iter().zip(values).collect::<Vec<_>>());
    for found in Placeholder::all_in(player) {
        let is_named = |parameter: &Parameter| parameter.key.eq_ignore_ascii_case(found.key);
        let value = match (parameters.iter().position(is_named), found.switch_words()) {
            (None, _) => found.start.into(),
            (Some(index), Some(words)) => words[values[index] as usize].into(),
            (Some(index), None) => values[index].to_string(),
        };
        text = text.replace(&format!("{{{}={}}}", found.key, found.start), &value);
        keys.retain(|(parameter, _)| !is_named(parameter));
    }
    let mut spec = Spec::parse("player", &text)?;
    keys.into_iter().for_each(|(parameter, &value)| spec.set(&parameter.key, parameter.text(value)));
    Ok(spec.to_string())
}

/// Reads each `KEY`, `KEY=LOW..HIGH` or `all`, for the player `start`. `enter` checks a spec.
pub(super) fn read(
    vary: &[String],
    player: &str,
    start: &DynEntrant,
    enter: &dyn Fn(&str) -> Result<DynEntrant>,
) -> Result<Vec<Parameter>> {
    let (mut parameters, mut all) = (Vec::<Parameter>::new(), false);
    for text in vary {
        let (key, range) = text.split_once('=').map_or((&**text, None), |(key, range)| (key, Some(range)));
        let key = key.trim().to_lowercase();
        let place = |error: Error| error.at(format_args!("cannot vary `{}`", excerpt(text)));
        if key == "all" && range.is_none() {
            all = true;
        } else if parameters.iter().any(|known| known.key == key) {
            return Err(place(Error::input("that key is given twice; keep one")));
        } else {
            let range = range.map(parse_range).transpose().map_err(place)?;
            parameters.push(read_one(key, range, player, start, enter).map_err(place)?);
        }
    }
    let placeholders = Placeholder::all_in(player).map(|found| found.key.to_lowercase());
    for key in start.settings.iter().map(|setting| setting.key.to_owned()).chain(placeholders).filter(|_| all) {
        if parameters.iter().all(|known| known.key != key) {
            let place = format!("cannot vary `{key}`");
            parameters.push(read_one(key, None, player, start, enter).map_err(|error| error.at(place))?);
        }
    }
    if parameters.is_empty() {
        return Err(Error::input(
            "there is nothing to tune; add --vary KEY=LOW..HIGH. --list shows the player's settings",
        ));
    }
    // The order of the flags then makes no difference, to a resume either.
    parameters.sort_by(|a, b| a.key.cmp(&b.key));
    Ok(parameters)
}

fn read_one(
    key: String,
    asked: Option<[f64; 2]>,
    player: &str,
    start: &DynEntrant,
    enter: &dyn Fn(&str) -> Result<DynEntrant>,
) -> Result<Parameter> {
    let own = Spec::parse("player", &spec(player, &[], &[])?)?;
    let with = |value: f64| {
        let mut spec = own.clone();
        spec.set(&key, value);
        enter(&spec.to_string())
    };
    let placeholder = Placeholder::all_in(player).find(|found| found.key.eq_ignore_ascii_case(&key));
    let (kind, own_range, start) = if let Some(found) = placeholder {
        let is_whole = !found.start.contains('.') && asked.iter().flatten().all(|end| end.fract() == 0.0);
        let start = found.value().unwrap_or_default();
        match found.switch_words() {
            Some(_) => (SettingKind::Switch, Some([0.0, 1.0]), start),
            None => (if is_whole { SettingKind::Integer } else { SettingKind::Real }, None, start),
        }
    } else if let Some(setting) = start.settings.iter().find(|setting| setting.key == key) {
        (setting.kind, Some([*setting.range.start(), *setting.range.end()]), setting.value)
    } else if key == "epsilon" {
        (SettingKind::Real, Some([0.0, 1.0]), own.text(&key).and_then(number).unwrap_or(0.0))
    } else if let Some(value) = Spec::parse("player", &start.spec)?.text(&key).and_then(number) {
        // A budget, or a setting that is not listed. Only the player knows whether it takes fractions.
        let is_whole = value.fract() == 0.0 && with(value + 0.5).is_err() && with(value - 0.5).is_err();
        (if is_whole { SettingKind::Integer } else { SettingKind::Real }, None, value)
    } else {
        let listed = start.settings.iter().map(|setting| setting.key);
        let placeholders = Placeholder::all_in(player).map(|found| found.key);
        let known: Vec<&str> = listed.chain(placeholders).chain(["epsilon"]).collect();
        let for_engines = "\nFor an engine's option, write {KEY=START} where its value goes in cmd or init";
        let for_engines = if own.name() == "external" { for_engines } else { "" };
        let advice = advice(&key, &known);
        return Err(Error::input(format!("the player has no such number or switch here; {advice}{for_engines}")));
    };
    let no_range = || Error::input(format!("it has no range of its own; write {key}=LOW..HIGH"));
    let [low, high] = asked.or(own_range).ok_or_else(no_range)?;
    if let Some([least, most]) = own_range.filter(|&[least, most]| low < least || high > most) {
        return Err(Error::input(format!("the range must lie within the setting's own, {least}..{most}")));
    }
    let range = if kind == SettingKind::Real { [low, high] } else { [low.ceil(), high.floor()] };
    if range[0] >= range[1] {
        return Err(Error::input("the range is empty, or has only one value; write LOW..HIGH with LOW below HIGH"));
    }
    Ok(Parameter { key, kind, range, start })
}

fn parse_range(text: &str) -> Result<[f64; 2]> {
    let end = |text: &str| {
        let switch =
            SWITCH_WORDS.iter().find_map(|words| words.iter().position(|word| word.eq_ignore_ascii_case(text.trim())));
        switch.map(|on| on as f64).or_else(|| number(text))
    };
    // With three dots, `1...5` could end at 5 or at .5.
    let ends = text.split_once("..").filter(|_| !text.contains("..."));
    let range = ends.and_then(|(low, high)| Some([end(low)?, end(high)?]));
    range.ok_or_else(|| Error::input("write the range as two numbers, like 0.2..4"))
}

fn number(text: &str) -> Option<f64> {
    text.trim().replace('_', "").parse().ok().filter(|number: &f64| number.abs() <= LARGEST)
}
