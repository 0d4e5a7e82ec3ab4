//! What Python brings to a job: a game, players, evaluation functions and networks.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use plyground::game::{Game, check_same_rules};
use plyground::games::About;
use plyground::jobs::Games;
use plyground::players::{self, View};
use plyground::{Error, Spec};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::errors::exception;
use crate::game::PythonGame;
use crate::state::State;
use crate::watch::{Watch, keep_thread_states, lock};
use crate::{actions, network};

/// Callables by the names that specs use for them.
pub type Callables = HashMap<String, Py<PyAny>>;

/// A `plyground._guests.Guests`.
#[derive(FromPyObject)]
pub struct Guests {
    /// The game, if it is written in Python.
    pub rules: Option<Py<PyAny>>,
    pub players: Callables,
    pub evaluators: Callables,
    pub networks: Callables,
    /// Whether the game may repeat a position, as where the caller steps it and can stop.
    #[pyo3(default)]
    pub may_repeat: bool,
}

impl Guests {
    pub fn is_empty(&self) -> bool {
        self.rules.is_none() && self.players.is_empty() && self.evaluators.is_empty() && self.networks.is_empty()
    }

    /// The built-in games with these guests. An exception in one stops the work under `watch`.
    pub fn games(self, py: Python<'_>, watch: &Watch) -> PyResult<Games> {
        if !self.is_empty() {
            keep_thread_states();
        }
        let mut guests = players::Guests::default();
        for (name, player) in self.players {
            let (watch, place) = (watch.clone(), format!("player `{name}`"));
            if player.bind(py).hasattr("takes_state")? {
                let rules = self.rules.as_ref().map(|rules| rules.clone_ref(py));
                let place = format!("player `{}`", player.getattr(py, "__name__")?);
                guests.add_player(&name, move |view| {
                    let game = view.so_far.expect("a player is told the game so far");
                    watch.call(|py| {
                        let state = Bound::new(py, State::reached(py, rules.as_ref(), &game)?)?;
                        state.get().legal_action(&player.bind(py).call1((&state,))?, &place)
                    })
                });
                continue;
            }
            guests.add_player(&name, move |view| {
                watch.call(|py| {
                    let answer = player.call1(py, (observation(py, view)?, PyArray1::from_slice(py, view.mask)))?;
                    actions::one(answer.bind(py), view.mask.len(), &place)
                })
            });
        }
        for (name, function) in self.evaluators {
            guests.add_network(&name, network::of_evaluator(&name, function, watch), false);
        }
        for (name, function) in self.networks {
            guests.add_network(&name, network::new(&name, function, watch), true);
        }
        let games = self.rules.map_or_else(
            || Ok(Games::built_in()),
            |rules| Ok::<_, PyErr>(open(rules.bind(py), watch, self.may_repeat)?.0),
        );
        Ok(games?.with_guests(guests))
    }
}

/// The games among which a spec or a `plyground.Game` can be opened, and its spec.
pub fn open(game: &Bound<'_, PyAny>, watch: &Watch, may_repeat: bool) -> PyResult<(Games, String)> {
    if let Ok(spec) = game.extract() {
        return Ok((Games::built_in(), spec));
    } else if !game.hasattr("_describe")? || game.is_instance_of::<pyo3::types::PyType>() {
        let given = game.repr()?.to_string();
        return Err(PyTypeError::new_err(format!(
            "a game is a spec or an instance of plyground.Game, not {given:.80}"
        )));
    }
    let game = PythonGame::new(game, watch, may_repeat)?;
    let (games, text) = (Games::built_in(), game.spec());
    let own = Spec::parse("game", &text).map_err(exception)?;
    if games.about().iter().any(|about| about.name == own.name() || about.aliases.contains(&own.name())) {
        return Err(PyValueError::new_err(format!("`{}` is a built-in game; give yours another `name`", own.name())));
    }
    let games = games.with_game(About::new(kept_for_good(own.name()), "A game written in Python."), move |spec| {
        if check_same_rules(&spec.to_string(), &game.spec(), &[]).is_ok() || *spec == Spec::new("game", own.name()) {
            Ok(game.clone())
        } else {
            Err(Error::input(format!("the game that was given is {own}, not {spec}; make it with those settings")))
        }
    });
    Ok((games, text))
}

/// A game's name must be static. Each is stored once.
fn kept_for_good(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = lock(&NAMES);
    let name = names.get(name).copied().unwrap_or_else(|| String::from(name).leak());
    names.insert(name);
    name
}

fn observation<'py>(py: Python<'py>, view: View<'_>) -> PyResult<Bound<'py, PyArray3<f32>>> {
    PyArray1::from_slice(py, view.observation).reshape(view.shape)
}
