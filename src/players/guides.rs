//! The evaluations and priors that a spec can name: hand-written, or a model's.

use std::path::Path;

use super::guest::{self, Typed};
use super::reader::SpecReader;
use super::{Network, network_guide};
use crate::Result;
use crate::game::{Game, Guide, Hints};
use crate::input::{advice, excerpt};
use crate::model::Model;
use crate::search::{Asked, Guidance, adapted};

const HANDCRAFTED: &str = "handcrafted";
const LEARNED: &str = "learned";
const CHECKED: &str = "it was made once when the spec was read";

/// An evaluation or a prior that is known to suit the game.
#[derive(Clone)]
pub(super) enum Source {
    Heuristic(&'static str),
    HandcraftedPrior,
    /// The true values of a game with chance.
    Exact,
    Learned(Model),
    /// These two with whether they have a prior.
    Network(Network, bool),
    Guest(Typed, bool),
}

impl Source {
    /// Whether a value comes with a prior.
    pub fn has_own_prior(&self) -> bool {
        matches!(self, Self::Learned(_) | Self::Network(_, true) | Self::Guest(_, true))
    }

    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Learned(model), Self::Learned(other)) => model.is(other),
            (Self::Network(network, _), Self::Network(other, _)) => Network::ptr_eq(network, other),
            (Self::Guest(typed, _), Self::Guest(other, _)) => Typed::ptr_eq(typed, other),
            _ => false,
        }
    }

    pub fn never_fails(&self) -> bool {
        !matches!(self, Self::Network(..) | Self::Guest(..))
    }

    pub fn guide<G: Game>(&self, game: &G) -> Box<dyn Guide<G>> {
        match self {
            Self::Heuristic(name) => game.heuristic(name).expect(CHECKED).into_guide(),
            Self::HandcraftedPrior => game.handcrafted_prior().expect(CHECKED),
            Self::Exact => game.hints().exact_values().expect(CHECKED).into_guide(),
            Self::Learned(model) => model.guide(game).expect(CHECKED),
            Self::Network(network, _) => guest::checked(game, network_guide(game, network)),
            Self::Guest(typed, _) => guest::make::<G, dyn Guide<G>>(typed, game),
        }
    }

    /// The guide for a search that asks so, which matters only in a game with chance.
    pub fn guide_for<G: Game>(&self, game: &G, asked: Asked) -> Box<dyn Guide<G>> {
        match self {
            Self::Heuristic(_) | Self::HandcraftedPrior | Self::Exact => self.guide(game),
            Self::Learned(model) => adapted(game, self.guide(game), model.info().plan.afterstates, asked),
            Self::Network(..) | Self::Guest(..) => adapted(game, self.guide(game), false, asked),
        }
    }
}

/// What the keys `eval` or `value`, `priors` and `model` name.
#[derive(Clone)]
pub(super) struct Sources {
    /// `None` for a player that takes no value, or that uses playouts.
    pub value: Option<Source>,
    /// `None` for a player that takes no priors, or for uniform ones.
    pub priors: Option<Source>,
}

impl Sources {
    /// The guides for one thread. Where one source gives both, they share their work.
    pub fn guidance<G: Game>(&self, game: &G) -> Guidance<G> {
        let guide = |source: &Source| source.guide_for(game, Asked::Turns);
        match (&self.value, &self.priors) {
            (Some(value), Some(priors)) if value.is(priors) => Guidance::whole(guide(value)),
            (value, priors) => Guidance::apart(value.as_ref().map(guide), priors.as_ref().map(guide)),
        }
    }
}

/// A key that names a guide, and what it is if neither it nor `model` is given.
#[derive(Clone, Copy)]
pub(super) struct GuideKey {
    key: &'static str,
    default: &'static str,
    /// The word for having no guide, if the player can do without.
    none: Option<&'static str>,
    is_prior: bool,
}

pub(super) const EVAL: GuideKey = GuideKey { key: "eval", default: HANDCRAFTED, none: None, is_prior: false };
pub(super) const PRIORS: GuideKey =
    GuideKey { key: "priors", default: "uniform", none: Some("uniform"), is_prior: true };
pub(super) const REQUIRED_PRIORS: GuideKey = GuideKey { default: HANDCRAFTED, ..PRIORS };
pub(super) const VALUE: GuideKey =
    GuideKey { key: "value", default: "playout", none: Some("playout"), is_prior: false };

impl GuideKey {
    /// This key, under the name `other` if the spec uses that.
    pub fn or_spelled(self, other: &'static str, reader: &SpecReader) -> Result<Self> {
        match (reader.typed.text(self.key), reader.typed.text(other)) {
            (Some(_), Some(_)) => Err(reader.typed.error(format!("both `{}` and `{other}`", self.key), "keep one")),
            (None, Some(_)) => Ok(Self { key: other, ..self }),
            _ => Ok(self),
        }
    }
}

/// Reads the keys of a player's value and priors. `model=M` stands for both.
pub(super) fn read(reader: &mut SpecReader, value: Option<GuideKey>, priors: Option<GuideKey>) -> Result<Sources> {
    let shared = reader.text("model").map(|name| find(reader, "model", &name, true, &[])).transpose()?;
    let [value, priors] = [value, priors].map(|key| match (key, &shared) {
        (None, _) => Ok(None),
        (Some(key), Some(shared)) if reader.typed.text(key.key).is_none() => Ok(Some(shared.clone())),
        (Some(key), _) => read_key(reader, key),
    });
    Ok(Sources { value: value?, priors: priors? })
}

fn read_key(reader: &mut SpecReader, key: GuideKey) -> Result<Option<Source>> {
    let name = reader.typed.text(key.key).unwrap_or(key.default).to_owned();
    let hand_written: &[&'static str] = match key.is_prior {
        true if reader.game.game.has_prior() => &[HANDCRAFTED],
        true => &[],
        false => reader.game.heuristics,
    };
    let words: Vec<&'static str> = key.none.into_iter().chain(hand_written.iter().copied()).collect();
    let is_guest = reader.resources.guests.guides(key.is_prior).any(|(known, _)| *known == name);
    let Some(&word) = words.iter().find(|word| word.eq_ignore_ascii_case(&name) && !is_guest) else {
        reader.show(key.key, &name);
        return find(reader, key.key, &name, key.is_prior, &words).map(Some);
    };
    reader.show(key.key, word);
    let source = if key.is_prior { Source::HandcraftedPrior } else { Source::Heuristic(word) };
    Ok((Some(word) != key.none).then_some(source))
}

/// Finds a guest, or opens a model. `words` are the other things that the key may be, for the message.
fn find(reader: &SpecReader, key: &str, name: &str, needs_prior: bool, words: &[&str]) -> Result<Source> {
    let (game, guests, in_memory) = (reader.game.game, &reader.resources.guests, &reader.resources.models);
    if let Some(guest) = guests.guide(name, needs_prior, reader.game)? {
        return Ok(guest);
    }
    if let Some((_, model)) = in_memory.iter().find(|(known, _)| known == name) {
        return game.check_model(model).map(|()| Source::Learned(model.clone())).map_err(|error| error.at(name));
    }
    if name.eq_ignore_ascii_case(LEARNED) || name.contains(['/', '\\', '.', '@']) || Path::new(name).exists() {
        return game.open_model(name).map(Source::Learned);
    }
    let named = in_memory.iter().map(|(name, _)| name).chain(guests.guides(needs_prior).map(|(name, _)| name));
    let known: Vec<&str> = words.iter().copied().chain([LEARNED]).chain(named.map(String::as_str)).collect();
    Err(reader.typed.error(format!("unknown name or path `{}` for `{key}`", excerpt(name)), advice(name, &known)))
}
