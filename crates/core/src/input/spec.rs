//! `NAME[:key=value,…]`, the way that games and players are named.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use super::{advice, excerpt, parse_duration};
use crate::{Error, Result};

const LONGEST_SPEC: usize = 8192;

/// A parsed `NAME[:key=value,…]`. Names and keys are lower-cased; values keep their case.
///
/// A value with a comma goes in double quotes, and a double quote inside those is written twice.
/// Each getter returns `None` for an absent key, and an error that quotes the spec for a bad value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    what: &'static str,
    name: String,
    pairs: Vec<(String, String)>,
}

impl Spec {
    /// Parses `text`. `what` ("game", "player") is for messages.
    ///
    /// # Errors
    /// A missing name or value, a repeated key or an open quote.
    pub fn parse(what: &'static str, text: &str) -> Result<Self> {
        let fail = |problem: String| Error::input(format!("{problem} in {what} \"{}\"", excerpt(text)));
        if text.len() > LONGEST_SPEC {
            return Err(fail(format!("more than {LONGEST_SPEC} bytes")));
        }
        let (name, mut rest) = text.split_once(':').unwrap_or((text, ""));
        let mut spec = Self::new(what, name);
        if spec.name.is_empty() || spec.name.contains(['=', ',']) {
            return Err(fail("expected NAME or NAME:key=value,key=value".into()));
        }
        loop {
            rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            if rest.is_empty() {
                return Ok(spec);
            }
            let (key, tail) = rest.split_at(rest.find(['=', ',']).unwrap_or(rest.len()));
            let key = key.trim().to_lowercase();
            let shown = excerpt(&key);
            let Some(tail) = tail.strip_prefix('=') else {
                return Err(fail(format!("`{shown}` needs the form key=value (quote a value that has a comma)")));
            };
            let (value, tail) =
                split_value(tail.trim_start()).ok_or_else(|| fail(format!("unmatched quotes after `{shown}=`")))?;
            if value.is_empty() {
                return Err(fail(format!("`{shown}` has no value")));
            }
            if spec.text(&key).is_some() {
                return Err(fail(format!("`{shown}` is given twice")));
            }
            spec.pairs.push((key, value));
            rest = tail;
        }
    }

    /// A spec with no keys.
    pub fn new(what: &'static str, name: &str) -> Self {
        Self { what, name: name.trim().to_lowercase(), pairs: Vec::new() }
    }

    /// The part before the colon.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sets `key`, in its old place if it had one.
    pub fn set(&mut self, key: &str, value: impl Display) {
        match self.pairs.iter_mut().find(|(known, _)| known == key) {
            Some(pair) => pair.1 = value.to_string(),
            None => self.pairs.push((key.into(), value.to_string())),
        }
    }

    /// Each key with its value, in order.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// Removes `key` and returns its value.
    pub fn take(&mut self, key: &str) -> Option<String> {
        let index = self.pairs.iter().position(|(known, _)| known == key)?;
        Some(self.pairs.remove(index).1)
    }

    /// # Errors
    /// A key that is not among `keys`, with the nearest that is.
    pub fn allow(&self, keys: &[&str]) -> Result<()> {
        match self.pairs.iter().find(|(key, _)| !keys.contains(&key.as_str())) {
            Some((key, _)) => Err(self.error(format!("unknown key `{}`", excerpt(key)), advice(key, keys))),
            None => Ok(()),
        }
    }

    /// The value as it was typed.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    /// # Errors
    /// A value that is not a number in `range`.
    pub fn number<T>(&self, key: &str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(text) = self.text(key) else { return Ok(None) };
        match text.replace('_', "").parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => Err(self.bad_value(key, format!("use a number from {} to {}", range.start(), range.end()))),
        }
    }

    /// # Errors
    /// A value that is not one of the names in `choices`, in any letter case.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(text) = self.text(key) else { return Ok(None) };
        match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            Some(&(_, choice)) => Ok(Some(choice)),
            None => {
                let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
                Err(self.bad_value(key, advice(text, &names)))
            }
        }
    }

    /// # Errors
    /// A value other than `on` or `off` (or `true` or `false`).
    pub fn switch(&self, key: &str) -> Result<Option<bool>> {
        self.choice(key, &[("on", true), ("off", false), ("true", true), ("false", false)])
    }

    /// # Errors
    /// A value that is not a duration above zero.
    pub fn duration(&self, key: &str) -> Result<Option<Duration>> {
        match self.text(key).map(parse_duration) {
            None => Ok(None),
            Some(Ok(duration)) if duration.is_zero() => Err(self.bad_value(key, "use a time above zero")),
            Some(Ok(duration)) => Ok(Some(duration)),
            Some(Err(error)) => Err(self.bad_value(key, error)),
        }
    }

    /// The error for a value of `key` that cannot be used; `fix` says what can.
    pub fn bad_value(&self, key: &str, fix: impl Display) -> Error {
        self.error(format!("bad value `{}` for `{key}`", excerpt(self.text(key).unwrap_or(""))), fix)
    }

    /// An error of the form `PROBLEM in player "SPEC"; FIX`.
    pub fn error(&self, problem: impl Display, fix: impl Display) -> Error {
        Error::input(format!("{problem} in {} \"{}\"; {fix}", self.what, excerpt(&self.to_string())))
    }
}

/// Splits off the first value. `None` if its quotes do not close, or more follows them.
fn split_value(text: &str) -> Option<(String, &str)> {
    let Some(mut rest) = text.strip_prefix('"') else {
        let (value, tail) = text.split_once(',').unwrap_or((text, ""));
        return Some((value.trim().into(), tail));
    };
    let mut value = String::new();
    loop {
        let (part, tail) = rest.split_once('"')?;
        value.push_str(part);
        match tail.strip_prefix('"') {
            Some(tail) => {
                value.push('"');
                rest = tail;
            }
            None => return (tail.trim().is_empty() || tail.trim_start().starts_with(',')).then_some((value, tail)),
        }
    }
}

impl Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        for (index, (key, value)) in self.pairs.iter().enumerate() {
            let separator = if index == 0 { ':' } else { ',' };
            if value.contains([',', '"']) || value.trim() != value {
                write!(f, "{separator}{key}=\"{}\"", value.replace('"', "\"\""))?;
            } else {
                write!(f, "{separator}{key}={value}")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Spec> {
        Spec::parse("player", text)
    }

    #[test]
    fn case_spaces_and_quotes_are_understood() {
        let spec = parse(r#" AlphaBeta: Depth = 4 , name="a, ""b""",eval=C:\Run,"#).unwrap();
        assert_eq!(spec.name(), "alphabeta");
        assert_eq!(spec.number("depth", 1..=9).unwrap(), Some(4));
        assert_eq!(spec.text("name"), Some(r#"a, "b""#));
        assert_eq!(spec.text("eval"), Some(r"C:\Run"));
        assert_eq!(parse(&spec.to_string()).unwrap(), spec);
    }

    #[test]
    fn an_unknown_key_gets_the_nearest_known_one() {
        let error = parse("alphabeta:dept=4").unwrap().allow(&["depth", "time"]).unwrap_err();
        assert_eq!(error.to_string(), "unknown key `dept` in player \"alphabeta:dept=4\"; did you mean `depth`?");
    }

    #[test]
    fn malformed_specs_are_refused() {
        for text in ["", ":a=1", "x,a=1", "x:a", "x:a=", "x:a=1,a=2", "x:a=\"1", "x:a=\"1\"2"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
