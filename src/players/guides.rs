//! The evaluations and priors that a spec can name: hand-written, or a model's.

use std::path::Path;

use super::guest::{self, Evaluate, Typed};
use super::settings::Settings;
use super::{Network, network_guide};
use crate::Result;
use crate::game::{Evaluator, Game, Guide, Uniform};
use crate::input::{advice, excerpt};
use crate::model::Model;
use crate::search::Guidance;

const HANDCRAFTED: &str = "handcrafted";
const LEARNED: &str = "learned";
const CHECKED: &str = "it was made once when the spec was read";

/// An evaluation or a prior that is known to suit the game.
#[derive(Clone)]
pub(super) enum Source {
    Heuristic(&'static str),
    HandcraftedPrior,
    Learned(Model),
    Function(Evaluate),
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

    /// The value alone, if it never fails.
    pub fn evaluator<G: Game>(&self, game: &G) -> Option<Box<dyn Evaluator<G>>> {
        match self {
            Self::Heuristic(name) => game.heuristic(name),
            Self::Learned(model) => model.evaluator(game).ok(),
            _ => None,
        }
    }

    fn guide<G: Game>(&self, game: &G) -> Box<dyn Guide<G>> {
        match self {
            Self::Heuristic(name) => game.heuristic(name).expect(CHECKED).with_policy(Box::new(Uniform)),
            Self::HandcraftedPrior => Box::new(Uniform).with_policy(game.handcrafted_prior().expect(CHECKED)),
            Self::Learned(model) => model.guide(game).expect(CHECKED),
            Self::Function(evaluate) => guest::evaluator(game, evaluate).with_policy(Box::new(Uniform)),
            Self::Network(network, _) => network_guide(game, network),
            Self::Guest(typed, _) => guest::typed_guide(typed).expect(CHECKED)(game),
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
        let guide = |source: &Source| source.guide(game);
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
    pub fn or_spelled(self, other: &'static str, settings: &Settings) -> Result<Self> {
        match (settings.typed.text(self.key), settings.typed.text(other)) {
            (Some(_), Some(_)) => Err(settings.typed.error(format!("both `{}` and `{other}`", self.key), "keep one")),
            (None, Some(_)) => Ok(Self { key: other, ..self }),
            _ => Ok(self),
        }
    }
}

/// Reads the keys of a player's value and priors. `model=M` stands for both.
pub(super) fn read<G: Game>(
    game: &G,
    settings: &mut Settings,
    value: Option<GuideKey>,
    priors: Option<GuideKey>,
) -> Result<Sources> {
    let finder = Finder {
        game: game.spec(),
        open: &|reference| Model::open(game, reference),
        check: &|model| model.check(game),
        fits: |typed| guest::typed_guide::<G>(typed).is_some(),
    };
    let shared = settings.text("model").map(|name| finder.whole(settings, &name)).transpose()?;
    let prior_names: &[&str] = if game.handcrafted_prior().is_some() { &[HANDCRAFTED] } else { &[] };
    let [value, priors] =
        [(value, game.heuristics()), (priors, prior_names)].map(|(key, hand_written)| match (key, &shared) {
            (None, _) => Ok(None),
            (Some(key), Some(shared)) if settings.typed.text(key.key).is_none() => Ok(Some(shared.clone())),
            (Some(key), _) => finder.read(settings, key, hand_written),
        });
    Ok(Sources { value: value?, priors: priors? })
}

/// Finds a source by its name. It names no game's type, so it is compiled once.
struct Finder<'a> {
    game: String,
    open: &'a dyn Fn(&str) -> Result<Model>,
    check: &'a dyn Fn(&Model) -> Result<()>,
    fits: fn(&Typed) -> bool,
}

impl Finder<'_> {
    fn read(&self, settings: &mut Settings, key: GuideKey, hand_written: &[&'static str]) -> Result<Option<Source>> {
        let name = settings.typed.text(key.key).unwrap_or(key.default).to_owned();
        let words: Vec<&'static str> = key.none.into_iter().chain(hand_written.iter().copied()).collect();
        settings.show(key.key, &name);
        if let Some(guest) = self.guest(settings, &name, key.is_prior)? {
            return Ok(Some(guest));
        }
        let Some(&word) = words.iter().find(|word| word.eq_ignore_ascii_case(&name)) else {
            return self.model(settings, key.key, &name, &words).map(Some);
        };
        settings.show(key.key, word);
        Ok((Some(word) != key.none).then_some(if key.is_prior {
            Source::HandcraftedPrior
        } else {
            Source::Heuristic(word)
        }))
    }

    /// What `model=` names, which gives both a value and a prior.
    fn whole(&self, settings: &Settings, name: &str) -> Result<Source> {
        self.guest(settings, name, true)?.map_or_else(|| self.model(settings, "model", name, &[]), Ok)
    }

    fn guest(&self, settings: &Settings, name: &str, needs_prior: bool) -> Result<Option<Source>> {
        let guests = &settings.resources.guests;
        if let Some((_, evaluate)) = guests.evaluations.iter().find(|(known, _)| known == name && !needs_prior) {
            return Ok(Some(Source::Function(evaluate.clone())));
        }
        let mut networks = guests.networks.iter().filter(|(_, _, has_prior)| *has_prior >= needs_prior);
        if let Some((_, network, has_prior)) = networks.find(|(known, ..)| known == name) {
            return Ok(Some(Source::Network(network.clone(), *has_prior)));
        }
        let named =
            || guests.typed_guides.iter().filter(|(known, _, has_prior)| known == name && *has_prior >= needs_prior);
        match named().find(|(_, typed, _)| (self.fits)(typed)) {
            Some((_, typed, has_prior)) => Ok(Some(Source::Guest(typed.clone(), *has_prior))),
            None => named().next().map_or(Ok(None), |_| Err(guest::for_another_game(name, &self.game))),
        }
    }

    /// Opens a model. `words` are the other things that the key may be, for the message.
    fn model(&self, settings: &Settings, key: &str, reference: &str, words: &[&str]) -> Result<Source> {
        let in_memory = &settings.resources.models;
        if let Some((_, model)) = in_memory.iter().find(|(name, _)| name == reference) {
            return (self.check)(model).map(|()| Source::Learned(model.clone()));
        }
        if reference.eq_ignore_ascii_case(LEARNED)
            || reference.contains(['/', '\\', '.', '@'])
            || Path::new(reference).exists()
        {
            return (self.open)(reference).map(Source::Learned);
        }
        let networks = settings
            .resources
            .guests
            .networks
            .iter()
            .filter(|(.., has_prior)| *has_prior)
            .map(|(name, ..)| name.as_str());
        let named = in_memory.iter().map(|(name, _)| name.as_str()).chain(networks);
        let known: Vec<&str> = words.iter().copied().chain([LEARNED]).chain(named).collect();
        let problem = format!("unknown name or path `{}` for `{key}`", excerpt(reference));
        Err(settings.typed.error(problem, advice(reference, &known)))
    }
}
