//! A position as an immutable value.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use plyground::dynamic::{DynGame, DynState};
use plyground::game::{Action, Random, Seat, check_same_checksum, check_same_rules};
use plyground::jobs::{self, Setup};
use plyground::players::GameSoFar;
use plyground::{Error, Result};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use crate::actions;
use crate::errors::exception;
use crate::guests;
use crate::watch::Watch;

/// What a state shares with those that follow from it.
struct Origin {
    /// The full spec, or the `plyground.Game`.
    game: Py<PyAny>,
    spec: String,
    watch: Watch,
}

/// A position, which never changes: `child` makes a new one. It is hashable, and can be pickled.
///
/// `game` is a spec or a `plyground.Game`. `moves`, a move list or action ids, are played from `position`, or else
/// from the start that `seed` gives. A state rolls no dice: at a chance node, `child` takes one of `chance_outcomes`.
#[pyclass(frozen, module = "plyground")]
pub struct State {
    origin: Arc<Origin>,
    env: Box<dyn DynState>,
}

impl State {
    /// The position in which a player is asked to move. `rules` is the game, if it is written in Python.
    pub fn reached(py: Python<'_>, rules: Option<&Py<PyAny>>, game: &GameSoFar<'_>) -> PyResult<Self> {
        let named = rules.map_or_else(|| PyString::new(py, game.game).into_any(), |rules| rules.bind(py).clone());
        let mut state = Self::new(&named, None, Some(game.start.into()), 0)?;
        let played = state.env.follow(game.history);
        state.origin.watch.finish(played)?;
        Ok(state)
    }

    /// The id in Rust of a move, or at a chance node of an outcome. In Python, outcomes count from 0 too.
    fn id(&self, action: &Bound<'_, PyAny>, place: &str) -> PyResult<Action> {
        let (actions, outcomes) = (self.env.game().facts().actions, self.env.chance_outcomes());
        match outcomes.iter().map(|&(outcome, _)| usize::from(outcome)).max() {
            Some(highest) => Ok(actions as Action + actions::one(action, highest + 1 - actions, place)?),
            None => actions::one(action, actions, place),
        }
    }

    fn python_id(&self, id: Action) -> Action {
        id.checked_sub(self.env.game().facts().actions as Action).unwrap_or(id)
    }

    /// The action that an id or a name stands for, if it is legal.
    pub fn legal_action(&self, action: &Bound<'_, PyAny>, place: &str) -> PyResult<Action> {
        let found = match action.cast::<PyString>() {
            Ok(name) => self.env.parse_move(&name.to_cow()?),
            Err(_) => Ok(self.id(action, place)?),
        };
        let legal = found.and_then(|action| match self.env.to_move() {
            None => Err(Error::input("the game is over")),
            Some(_) => self.env.check(action).map(|()| action),
        });
        self.ask(|env| legal.map_err(|error| error.at(format_args!("{place} in the position {}", env.position()))))
    }

    /// Raises any exception that the rules had on the way.
    fn ask<T>(&self, question: impl FnOnce(&dyn DynState) -> Result<T>) -> PyResult<T> {
        self.origin.watch.finish(question(&*self.env))
    }

    fn rules_checksum(&self) -> PyResult<Option<String>> {
        self.ask(|env| Ok(env.game().rules_checksum()))
    }

    /// The position's text, if it is under the rules of `game`. `object` is that game, if it is written in Python.
    pub fn position_in(&self, game: &dyn DynGame, object: Option<&Py<PyAny>>) -> PyResult<Result<String>> {
        let (own, wanted) = (&self.origin.spec, game.spec());
        let is_other_object = object.is_some_and(|object| !object.is(&self.origin.game));
        let checksum = if is_other_object { self.rules_checksum()? } else { None };
        let same = check_same_rules(own, &wanted, game.start_keys())
            .map_err(|why| Error::input(format!("{why}; load the model with that game as `game`")))
            .and_then(|()| check_same_checksum(checksum.as_deref(), || game.rules_checksum()));
        let position = self.position()?;
        Ok(same.map(|()| position).map_err(|why| why.at(format_args!("it is a state of {own}, and not of {wanted}"))))
    }

    pub fn setup(&self, seed: u64) -> PyResult<Setup> {
        self.ask(|env| {
            if !env.chance_outcomes().is_empty() {
                env.check_turn()?;
            }
            let mut setup = Setup::new(&self.origin.spec);
            let names: Vec<String> = env.history().iter().map(|&action| env.game().move_name(action)).collect();
            (setup.position, setup.moves, setup.seed) = (Some(env.start()), names.join(" "), seed);
            Ok(setup)
        })
    }
}

#[pymethods]
impl State {
    #[new]
    #[pyo3(signature = (game, moves=None, position=None, seed=0))]
    fn new(
        game: &Bound<'_, PyAny>,
        moves: Option<&Bound<'_, PyAny>>,
        position: Option<String>,
        seed: u64,
    ) -> PyResult<Self> {
        let (py, watch) = (game.py(), Watch::default());
        let (games, mut spec) = guests::open(game, &watch, true)?;
        if position.is_some() && game.is_instance_of::<PyString>() {
            // A key that the spec leaves out, such as the size, follows the position.
            let mut setup = Setup::new(&spec);
            setup.position.clone_from(&position);
            spec = jobs::replay(&games, &setup).map_err(exception)?.game;
        }
        let list = moves.and_then(|moves| moves.extract::<String>().ok());
        let env = watch.finish(games.open(&spec).and_then(|game| {
            let mut env = game.start();
            match &position {
                Some(position) => env.reset_to(position)?,
                None => env.reset_with(&mut Random::new(seed)),
            }
            list.as_ref().map_or(Ok(()), |list| env.play_list(list, None)).map(|()| env)
        }))?;
        let spec = env.game().spec();
        let game = if game.is_instance_of::<PyString>() { PyString::new(py, &spec).into_any() } else { game.clone() };
        let mut state = Self { origin: Arc::new(Origin { game: game.unbind(), spec, watch }), env };
        if let (Some(actions), None) = (moves, list) {
            for action in actions.try_iter()? {
                state = state.child(&action?)?;
            }
        }
        Ok(state)
    }

    /// The game's spec with its defaults filled in, or the `plyground.Game`.
    #[getter]
    fn game(&self) -> &Py<PyAny> {
        &self.origin.game
    }

    /// 0 or 1, or None when the game is over.
    fn to_move(&self) -> Option<usize> {
        self.env.to_move().map(Seat::index)
    }

    /// The legal ids, rising. A forced pass is one, and a chance node has none.
    fn legal_actions(&self) -> Vec<Action> {
        self.env.legal().iter().collect()
    }

    /// At a chance node, each outcome's id with its probability. Elsewhere there are none.
    fn chance_outcomes(&self) -> Vec<(Action, f64)> {
        self.env.chance_outcomes().into_iter().map(|(id, probability)| (self.python_id(id), probability)).collect()
    }

    /// An action's name in move lists, or at a chance node an outcome's.
    fn move_name(&self, action: &Bound<'_, PyAny>) -> PyResult<String> {
        let action = self.id(action, "move_name")?;
        self.ask(|env| Ok(env.game().move_name(action)))
    }

    /// The state after a legal action or outcome, given by its id or its name.
    fn child(&self, action: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (action, mut env) = (self.legal_action(action, "the move")?, self.env.fork());
        self.origin.watch.finish(env.step(action))?;
        Ok(Self { origin: self.origin.clone(), env })
    }

    /// For each player: +1, 0 or -1 at the end and 0 before it, or in a one-player game the points so far.
    fn returns(&self) -> PyResult<Vec<f32>> {
        let score = self.score()?;
        Ok(if self.env.game().facts().seats == 1 {
            vec![score as f32]
        } else {
            vec![score.signum() as f32, -score.signum() as f32]
        })
    }

    /// Player 0's final margin, which is 0 before the end, or in a one-player game the points so far.
    fn score(&self) -> PyResult<i32> {
        let undecided = self.env.game().facts().seats == 2 && self.env.to_move().is_some();
        self.ask(|env| Ok(if undecided { 0 } else { env.score().margin(Seat::First) }))
    }

    /// `[planes, rows, cols]`, from the mover's side.
    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<f32>>> {
        let array = PyArray3::zeros(py, self.env.game().facts().observation_shape, false);
        self.env.observe_into(array.readwrite().as_slice_mut()?);
        self.ask(|_| Ok(array))
    }

    /// The legal actions, `[actions]`.
    fn mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let array = PyArray1::zeros(py, self.env.game().facts().actions, false);
        self.env.legal().write_mask(array.readwrite().as_slice_mut()?);
        Ok(array)
    }

    /// The actions and outcomes since the start or the given position.
    fn history(&self) -> Vec<Action> {
        self.env.history().iter().map(|&id| self.python_id(id)).collect()
    }

    /// The position in the game's notation.
    fn position(&self) -> PyResult<String> {
        self.ask(|env| Ok(env.position()))
    }

    /// The board as text.
    fn render(&self) -> PyResult<String> {
        self.ask(|env| Ok(env.render()))
    }

    /// The board as an image, `[height, width, 3]`.
    fn picture<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let image = crate::picture::draw(py, &*self.env)?;
        self.ask(|_| Ok(image))
    }

    /// A notation may leave out the player to move, as Nim's does, and two games in Python may share a name.
    fn __eq__(&self, other: &Self) -> PyResult<bool> {
        let facts = |state: &Self| PyResult::Ok((state.position()?, state.to_move(), state.score()?));
        Ok(self.origin.spec == other.origin.spec
            && facts(self)? == facts(other)?
            && (self.origin.game.is(&other.origin.game) || self.rules_checksum()? == other.rules_checksum()?))
    }

    fn __hash__(&self) -> PyResult<u64> {
        let mut hasher = DefaultHasher::new();
        (self.position()?, self.to_move()).hash(&mut hasher);
        Ok(hasher.finish())
    }

    #[allow(clippy::type_complexity)]
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (&Py<PyAny>, Vec<Action>, String))> {
        Ok((py.get_type::<Self>(), (self.game(), self.history(), self.ask(|env| Ok(env.start()))?)))
    }

    fn __repr__(&self) -> PyResult<String> {
        Ok(format!("<plyground.State of {}: {}>", self.origin.spec, self.position()?))
    }
}
