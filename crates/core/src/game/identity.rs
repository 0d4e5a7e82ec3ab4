//! Whether a model, a run, a match or data is of the game at hand.

use crate::input::excerpt;
use crate::{Error, Result, Spec};

/// Checks that two [`Game::spec`](super::Game::spec)s name the same rules: they may differ only in `start_keys`.
///
/// Both must be as a game writes them, and not as a user types them. A key that only one has is then a difference,
/// since a game leaves out at most a key that has its default.
///
/// # Errors
/// The first difference, as a clause about `stored`.
pub fn check_same_rules(stored: &str, own: &str, start_keys: &[&str]) -> Result<()> {
    let (stored, own) = (Spec::parse("game", stored)?, Spec::parse("game", own)?);
    if stored.name() != own.name() {
        return Err(Error::input("that is another game"));
    }
    let mut keys = stored.pairs().chain(own.pairs()).map(|(key, _)| key).filter(|key| !start_keys.contains(key));
    keys.find(|key| stored.text(key) != own.text(key)).map_or(Ok(()), |key| {
        let [stored, own] = [&stored, &own].map(|spec| excerpt(spec.text(key).unwrap_or("the default")));
        Err(Error::input(format!("its `{}` is {stored}, not {own}", excerpt(key))))
    })
}

/// Compares two [`Game::rules_checksum`](super::Game::rules_checksum)s, if both are known. `own` may be slow.
///
/// # Errors
/// If they differ.
pub fn check_same_checksum(stored: Option<&str>, own: impl FnOnce() -> Option<String>) -> Result<()> {
    match stored.and_then(|stored| own().filter(|own| own != stored).and(Some(stored))) {
        None => Ok(()),
        Some(stored) => Err(Error::input(format!(
            "it was made under other rules, though the game has the same name; give each variant a `name` and files of \
             its own, or if the change does not matter, set the game's `rules_checksum` to \"{}\"",
            excerpt(stored)
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_counts_in_any_order_but_those_of_the_start() {
        let difference = |stored, own| check_same_rules(stored, own, &["start"]).err().map(|error| error.to_string());
        assert_eq!(difference("go:size=9,komi=7,start=random", "go:komi=7,size=9"), None);
        assert_eq!(difference("go:size=9", "hex:size=9").unwrap(), "that is another game");
        assert_eq!(difference("go:size=9", "go:size=9,ko=off").unwrap(), "its `ko` is the default, not off");
        assert_eq!(difference("go:size=9,ko=off", "go:size=9").unwrap(), "its `ko` is off, not the default");
    }
}
