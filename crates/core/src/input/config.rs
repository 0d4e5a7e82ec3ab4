//! Users' TOML files, with errors that name the file, the line and the key.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_value::DeserializerError::{UnknownField, UnknownVariant};

use super::{advice, excerpt, read_text, unknown};
use crate::store::check_version;
use crate::{Error, Result};

const LARGEST_CONFIG: u64 = 1 << 20;

/// A config's text, and what messages call it.
#[derive(Clone)]
pub struct ConfigText {
    pub origin: String,
    pub text: String,
}

impl ConfigText {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { origin: path.display().to_string(), text: read_text(path, LARGEST_CONFIG)? })
    }

    /// The file at `reference`, or else the one of `built_in` (name, text) that it names.
    pub fn find(reference: &str, built_in: &[(&str, &str)]) -> Result<Self> {
        let path = Path::new(reference);
        let name = reference.strip_suffix(".toml").unwrap_or(reference);
        match built_in.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((name, text)) if !path.is_file() => {
                Ok(Self { origin: format!("the built-in config `{name}`"), text: (*text).into() })
            }
            _ if path.exists() => Self::read(path),
            _ => {
                let names: Vec<&str> = built_in.iter().map(|&(name, _)| name).collect();
                let stem = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or(name);
                let (shown, advice) = (excerpt(reference), advice(stem, &names));
                Err(Error::input(format!("`{shown}` is neither a file nor a built-in config; {advice}")))
            }
        }
    }

    /// Give `T` and its parts `#[serde(deny_unknown_fields)]`, so that a misspelt key is reported.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| self.explain(&error, problem::<T>(&error, &self.text)))
    }

    /// As [`parse`](Self::parse), but a format later than `known`, as the key `version` gives it,
    /// is refused as such and not for its new keys.
    pub fn parse_versioned<T: DeserializeOwned>(&self, version: &str, known: u32) -> Result<T> {
        let found = self.parse::<toml::Table>()?.get(version).and_then(toml::Value::as_integer);
        check_version(&self.origin, found.map_or(0, |found| found.max(0) as u64), known)?;
        self.parse()
    }

    fn explain(&self, error: &toml::de::Error, problem: String) -> Error {
        // An error about the whole document, such as a missing key, has an empty span at its start.
        let place = error.span().filter(|span| span.end > 0).and_then(|span| self.text.get(..span.start));
        let Some(before) = place else { return Error::input(problem).at(&self.origin) };
        let number = before.matches('\n').count() + 1;
        let line = self.text.split('\n').nth(number - 1).unwrap_or("").trim();
        Error::input(format!("{}, line {number} (`{}`): {problem}", self.origin, excerpt(line)))
    }
}

/// As [`ConfigText::parse`], for a table that is in no file. Errors name no line.
pub fn from_table<T: DeserializeOwned>(table: &toml::Table) -> Result<T> {
    let text = table.to_string();
    toml::from_str(&text).map_err(|error| Error::input(problem::<T>(&error, &text)))
}

/// Reads a game's spec, which to TOML is a number if the game is 2048.
pub fn game_spec<'de, D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<String, D::Error> {
    match toml::Value::deserialize(deserializer)? {
        toml::Value::String(spec) => Ok(spec),
        toml::Value::Integer(name) => Ok(name.to_string()),
        _ => Err(serde::de::Error::custom("expected a game's spec, like \"othello\"")),
    }
}

/// What is wrong in `text`. For an unknown name, a second reading gives the known ones, and so the nearest.
fn problem<T: DeserializeOwned>(error: &toml::de::Error, text: &str) -> String {
    let name = error.span().and_then(|span| text.get(span)).unwrap_or("").trim_matches(['"', '\'']);
    match toml::from_str(text).map(serde_value::Value::deserialize_into::<T>) {
        Ok(Err(UnknownField(key, known))) if key == name => unknown("key", name, known).to_string(),
        Ok(Err(UnknownVariant(value, known))) if value == name => unknown("value", name, known).to_string(),
        _ => error.message().trim().replace('\n', "; "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Settings {
        games: u64,
    }

    fn parse(text: &str) -> Result<u64> {
        ConfigText { origin: "a.toml".into(), text: text.into() }.parse().map(|settings: Settings| settings.games)
    }

    #[test]
    fn errors_name_the_file_the_line_and_the_key() {
        assert_eq!(parse("games = 3"), Ok(3));
        let message = |text| parse(text).unwrap_err().to_string();
        assert_eq!(
            message("# a\n\ngmes = 3"),
            "a.toml, line 3 (`gmes = 3`): unknown key `gmes`; did you mean `games`?"
        );
        assert!(message("\ngames = -1").starts_with("a.toml, line 2 (`games = -1`): "));
        assert!(message("[gmes.deep]\na = 1").ends_with("unknown key `gmes`; did you mean `games`?"));
        assert!(message("'g`mes' = 1").ends_with("unknown key `g`mes`; did you mean `games`?"));
        assert_eq!(message(""), "a.toml: missing field `games`");
    }
}
