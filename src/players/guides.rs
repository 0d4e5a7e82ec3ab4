//! The evaluations and priors that a spec can name: hand-written, or a model's.

use std::path::Path;

use super::Catalog;
use super::guest::{self, Judge, Typed};
use super::settings::Settings;
use crate::Result;
use crate::game::{Evaluator, Game, Policy};
use crate::input::{advice, excerpt};
use crate::model::Model;

pub(super) const HANDCRAFTED: &str = "handcrafted";
const LEARNED: &str = "learned";
const CHECKED: &str = "it was made once when the spec was read";

type ValueAndPriors<G> = (Box<dyn Evaluator<G>>, Option<Box<dyn Policy<G>>>);

/// An evaluation or a prior that is known to suit the game.
#[derive(Clone)]
pub(super) enum Guide {
    HandWritten(&'static str),
    Learned(Model),
    /// Only ever a value.
    Guest(Judge),
    /// Likewise.
    TypedGuest(Typed),
}

impl Guide {
    pub fn evaluator<G: Game>(&self, game: &G) -> Box<dyn Evaluator<G>> {
        match self {
            Self::HandWritten(name) => game.heuristic(name).expect(CHECKED),
            Self::Learned(model) => model.evaluator(game).expect(CHECKED),
            Self::Guest(judge) => guest::evaluator(game, judge),
            Self::TypedGuest(typed) => guest::typed_evaluator(typed).expect(CHECKED)(game),
        }
    }

    pub fn policy<G: Game>(&self, game: &G) -> Box<dyn Policy<G>> {
        match self {
            Self::HandWritten(_) => game.handcrafted_prior().expect(CHECKED),
            Self::Learned(model) => model.policy(game).expect(CHECKED),
            Self::Guest(_) | Self::TypedGuest(_) => unreachable!("no prior is read as a guest"),
        }
    }

    /// This value and those priors. Where one model gives both, they share their work.
    pub fn with_priors<G: Game>(&self, priors: Option<&Self>, game: &G) -> ValueAndPriors<G> {
        match (self, priors) {
            (Self::Learned(model), Some(Self::Learned(other))) if model.is(other) => {
                let (evaluator, policy) = model.guides(game).expect(CHECKED);
                (evaluator, Some(policy))
            }
            _ => (self.evaluator(game), priors.map(|priors| priors.policy(game))),
        }
    }
}

/// What the keys `eval` or `value`, `priors` and `model` name.
#[derive(Clone)]
pub(super) struct Guides {
    /// `None` for a player that takes no value, or that uses playouts.
    pub value: Option<Guide>,
    /// `None` for a player that takes no priors, or for uniform ones.
    pub priors: Option<Guide>,
}

/// A key that names a guide, and what it is if neither it nor `model` is given.
#[derive(Clone, Copy)]
pub(super) struct GuideKey {
    key: &'static str,
    default: &'static str,
    /// The word for having no guide, if the player can do without.
    none: Option<&'static str>,
}

pub(super) const EVAL: GuideKey = GuideKey { key: "eval", default: HANDCRAFTED, none: None };
pub(super) const PRIORS: GuideKey = GuideKey { key: "priors", default: "uniform", none: Some("uniform") };
pub(super) const REQUIRED_PRIORS: GuideKey = GuideKey { default: HANDCRAFTED, ..PRIORS };
pub(super) const VALUE: GuideKey = GuideKey { key: "value", default: "playout", none: Some("playout") };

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

impl<G: Game> Catalog<G> {
    /// Reads the keys of a player's value and priors. `model=M` stands for both.
    pub(super) fn guides(
        &self,
        settings: &mut Settings,
        value: Option<GuideKey>,
        priors: Option<GuideKey>,
    ) -> Result<Guides> {
        let game = self.game();
        let prior_names: &[&str] = if game.handcrafted_prior().is_some() { &[HANDCRAFTED] } else { &[] };
        let fits = |typed: &Typed| guest::typed_evaluator::<G>(typed).is_some();
        let shelf = Shelf {
            typed_guests: &self.guests.typed_evaluations,
            check_typed: &|name, typed| {
                if fits(typed) { Ok(()) } else { Err(guest::for_another_game(name, &game.spec())) }
            },
            in_memory: &self.models,
            guests: &self.guests.evaluations,
            open: &|reference| Model::open(game, reference),
        };
        let guides = shelf.guides(settings, [(value, game.heuristics()), (priors, prior_names)])?;
        if let Some(Guide::Learned(model)) = &guides.value {
            model.evaluator(game)?;
        }
        if let Some(Guide::Learned(model)) = &guides.priors {
            model.policy(game)?;
        }
        Ok(guides)
    }
}

/// Where models come from.
struct Shelf<'a> {
    in_memory: &'a [(String, Model)],
    guests: &'a [(String, Judge)],
    typed_guests: &'a [(String, Typed)],
    check_typed: &'a dyn Fn(&str, &Typed) -> Result<()>,
    open: &'a dyn Fn(&str) -> Result<Model>,
}

impl Shelf<'_> {
    fn guides(&self, settings: &mut Settings, keys: [(Option<GuideKey>, &[&'static str]); 2]) -> Result<Guides> {
        let shared = match settings.text("model") {
            Some(reference) => Some(self.model(settings, "model", &reference, &[])?),
            None => None,
        };
        let [value, priors] = keys.map(|(key, hand_written)| {
            let Some(GuideKey { key, default, none }) = key else { return Ok(None) };
            let name = match (settings.typed.text(key), &shared) {
                (None, Some(model)) => return Ok(Some(Guide::Learned(model.clone()))),
                (name, _) => name.unwrap_or(default).to_owned(),
            };
            if let Some((_, judge)) = self.guests.iter().find(|(guest, _)| *guest == name && key != PRIORS.key) {
                settings.show(key, &name);
                return Ok(Some(Guide::Guest(judge.clone())));
            }
            let named = || self.typed_guests.iter().filter(|(guest, _)| *guest == name && key != PRIORS.key);
            if let Some((_, typed)) =
                named().find(|(_, typed)| (self.check_typed)(&name, typed).is_ok()).or(named().next())
            {
                (self.check_typed)(&name, typed)?;
                settings.show(key, &name);
                return Ok(Some(Guide::TypedGuest(typed.clone())));
            }
            let words: Vec<&'static str> = none.into_iter().chain(hand_written.iter().copied()).collect();
            if let Some(&word) = words.iter().find(|word| word.eq_ignore_ascii_case(&name)) {
                settings.show(key, word);
                return Ok((Some(word) != none).then_some(Guide::HandWritten(word)));
            }
            settings.show(key, &name);
            self.model(settings, key, &name, &words).map(|model| Some(Guide::Learned(model)))
        });
        Ok(Guides { value: value?, priors: priors? })
    }

    /// Opens a model. `words` are the other things that the key may be, for the message.
    fn model(&self, settings: &Settings, key: &str, reference: &str, words: &[&str]) -> Result<Model> {
        if let Some((_, model)) = self.in_memory.iter().find(|(name, _)| name == reference) {
            return Ok(model.clone());
        }
        if reference.eq_ignore_ascii_case(LEARNED) {
            return (self.open)(LEARNED);
        }
        if reference.contains(['/', '\\', '.', '@']) || Path::new(reference).exists() {
            return (self.open)(reference);
        }
        let in_memory = self.in_memory.iter().map(|(name, _)| name.as_str());
        let known: Vec<&str> = words.iter().copied().chain([LEARNED]).chain(in_memory).collect();
        let problem = format!("unknown name or path `{}` for `{key}`", excerpt(reference));
        Err(settings.typed.error(problem, advice(reference, &known)))
    }
}
