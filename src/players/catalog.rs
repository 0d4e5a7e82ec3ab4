//! From a spec to a player.

use std::sync::Arc;

use super::epsilon::Epsilon;
use super::guest::Guests;
use super::kind::{AboutPlayer, Config, Dice, KINDS};
use super::profile::{Profile, Suitability};
use super::reader::{Resources, SpecReader};
use super::{Player, expectimax, perfect};
use crate::game::Game;
use crate::input::{Setting, unknown};
use crate::model::Model;
use crate::{Error, Result, Spec};

/// A player spec as plain data.
struct Parsed {
    spec: String,
    name: String,
    deterministic: bool,
    settings: Vec<Setting>,
    epsilon: f32,
    config: Config,
}

/// A checked player spec, from which each thread makes a player of its own.
#[derive(Clone)]
pub struct Entrant<G: Game> {
    game: G,
    parsed: Arc<Parsed>,
}

impl<G: Game> Entrant<G> {
    /// The spec with its defaults filled in.
    pub fn spec(&self) -> &str {
        &self.parsed.spec
    }

    /// The value of `name=`, or else the spec as it was typed.
    pub fn name(&self) -> &str {
        &self.parsed.name
    }

    /// Whether the player always plays the same game from the same opening, given no clock.
    pub fn is_deterministic(&self) -> bool {
        self.parsed.deterministic
    }

    /// The settings that a tuner may vary: those that can act in this game, under this spec's kind of budget.
    pub fn settings(&self) -> &[Setting] {
        &self.parsed.settings
    }

    /// A new player.
    pub fn player(&self) -> Box<dyn Player<G>> {
        let (player, share) = (self.parsed.config.build(&self.game), self.parsed.epsilon);
        if share > 0.0 { Box::new(Epsilon { game: self.game.clone(), inner: player, share }) } else { player }
    }
}

/// The players, evaluations and models that specs may name in one game.
#[derive(Clone)]
pub struct Catalog<G: Game> {
    game: G,
    resources: Resources,
}

impl<G: Game> Catalog<G> {
    /// The built-in players.
    pub fn new(game: G) -> Self {
        Self { game, resources: Resources::default() }
    }

    /// The game that the players play.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Lets specs use a model in memory wherever they could give a path.
    pub fn add_model(&mut self, name: &str, model: Model) {
        self.resources.models.retain(|(known, _)| known != name);
        self.resources.models.push((name.into(), model));
    }

    /// Lets specs name `human`. `ask` shows a prompt and returns the line that the person types, or
    /// `None` at the end of the input.
    pub fn set_human_input(&mut self, ask: impl Fn(&str) -> Result<Option<String>> + Send + Sync + 'static) {
        self.resources.ask = Some(Arc::new(ask));
    }

    /// Lets specs name these functions, in place of any guests before them.
    pub fn set_guests(&mut self, guests: Guests) {
        self.resources.guests = guests;
    }

    /// Says that turns will carry a clock. A player whose spec has no budget plays by the clock in
    /// any case; after this call its [`Entrant::spec`] shows the defaults that it then uses.
    pub fn expect_clock(&mut self) {
        self.resources.clocked = true;
    }

    /// The kinds of player that suit the game.
    pub(crate) fn players(&self) -> Vec<AboutPlayer> {
        suited(Suitability::of(&self.game)).collect()
    }

    /// Checks a player spec and loads what it names.
    ///
    /// # Errors
    /// An unknown player, key or evaluation, a value out of range, or a model that does not fit.
    pub fn entrant(&self, text: &str) -> Result<Entrant<G>> {
        let parsed = Arc::new(parse(text, &Profile::new(&self.game), &self.resources)?);
        Ok(Entrant { game: self.game.clone(), parsed })
    }
}

fn suited(game: Suitability) -> impl Iterator<Item = AboutPlayer> {
    let suits = move |&&(about, dice, _): &&(AboutPlayer, Dice, _)| {
        let handles_dice = matches!(dice, Dice::Handled) || about.name == perfect::ABOUT.name && game.has_exact_values;
        about.seats.contains(&game.players) && (handles_dice || !game.has_chance)
    };
    KINDS.iter().filter(suits).map(|&(about, ..)| about)
}

fn parse(text: &str, game: &Profile<'_>, resources: &Resources) -> Result<Parsed> {
    let mut reader = SpecReader::new(Spec::parse("player", text)?, game, resources);
    let config = read(&mut reader)?;
    let epsilon = reader.optional("epsilon", 0.0..=1.0)?.unwrap_or(0.0);
    let name = reader.text("name").unwrap_or_else(|| text.trim().into());
    let deterministic = reader.deterministic && epsilon == 0.0 && !game.suitability.has_chance;
    Ok(Parsed { spec: reader.filled.to_string(), name, deterministic, settings: reader.tunable, epsilon, config })
}

fn read(reader: &mut SpecReader<'_>) -> Result<Config> {
    let (name, game, guests) = (reader.typed.name(), reader.game, &reader.resources.guests);
    if let Some(guest) = guests.player(name, game)? {
        reader.allow(&["deterministic"], &[])?;
        return reader.read_deterministic().map(|()| Config::Guest(guest));
    }
    let names: Vec<&str> = suited(game.suitability).map(|about| about.name).chain(guests.player_names()).collect();
    let (about, dice, read) =
        KINDS.iter().find(|(about, ..)| about.name == name).ok_or_else(|| unknown("player", name, &names))?;
    let meets_dice = matches!(dice, Dice::Refused) && game.suitability.has_chance;
    if !names.contains(&name) {
        let (game, names) = (game.name(), names.join(", "));
        return Err(Error::input(match meets_dice {
            true => {
                format!("the player `{name}` cannot handle the chance in {game}; use `expectimax`, or any of: {names}")
            }
            false => format!("the player `{name}` does not play {game}; these do: {names}"),
        }));
    }
    reader.allow(about.keys, about.settings)?;
    if meets_dice { expectimax::read_perfect(reader).map(Config::Expectimax) } else { read(reader) }
}
