//! A game whose rules are Python methods. This one type serves every such game, OpenSpiel's included.
//!
//! [`Game`]'s methods cannot fail. So the watch keeps the first exception and stops the work, and from
//! then on every move ends the game, which lets each search unwind by itself. Its result is dropped.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use plyground::game::chance::{MOST_PLIES, draw_outcome, endless};
use plyground::game::{Action, Game, Grid, OpeningRule, Random, Score, Seat, Starts, Symmetry};
use plyground::{Error, Result};
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};

use crate::chances::Chances;
use crate::errors::exception;
use crate::watch::Watch;

/// From this many plies on, a line of play is watched for a position that comes round again. A power of two.
const LONG_LINE: usize = 256;
/// The checksum of the rules is over this many positions.
const SUMMED_POSITIONS: usize = 300;

pub const REPEATS: &str = "the game repeats an earlier position, so it can go on for ever; \
                           count the moves in the state, and call a long game a draw";

/// What `plyground.Game._describe` returns. It has checked the ranges.
#[derive(FromPyObject)]
struct Description {
    spec: String,
    players: usize,
    actions: usize,
    /// Whether the game has `chance_outcomes` of its own.
    chance: bool,
    shape: [usize; 3],
    actions_are_cells: bool,
    largest_margin: i32,
    forfeit_points: i32,
    rules_checksum: Option<String>,
    /// Where each cell and each action goes, the identity first.
    symmetries: Vec<(Vec<usize>, Vec<Action>)>,
}

struct Rules {
    object: Py<PyAny>,
    description: Description,
    as_array: Py<PyAny>,
    watch: Watch,
    /// Whether a position may come round again, as where the caller steps the game and can stop.
    may_repeat: bool,
    checksum: OnceLock<String>,
}

#[derive(Clone)]
pub struct PythonGame {
    rules: Arc<Rules>,
    /// Stands in for a start that failed.
    any_start: PythonState,
    has_own_names: bool,
}

#[derive(Clone)]
pub struct PythonState(Arc<Node>);

/// The user's state, with each answer about it once it has been asked for.
struct Node {
    rules: Arc<Rules>,
    object: Py<PyAny>,
    mover: Option<Seat>,
    /// Empty unless it is a chance node.
    chances: Chances,
    line: Line,
    moves: OnceLock<Vec<Action>>,
    score: OnceLock<i32>,
    position: OnceLock<String>,
    observation: OnceLock<Vec<bool>>,
}

/// The play that led to a state.
#[derive(Clone, Default)]
struct Line {
    plies: usize,
    /// The last player to move, who stays so at a chance node that names none.
    mover: Option<Seat>,
    /// In a long line, the position at the last power of two: Brent's way to find a cycle.
    landmark: Option<Arc<str>>,
}

impl PythonGame {
    /// An exception in any of the game's methods stops the work under `watch`.
    pub fn new(object: &Bound<'_, PyAny>, watch: &Watch, may_repeat: bool) -> PyResult<Self> {
        let rules = Arc::new(Rules {
            description: object.call_method0("_describe")?.extract()?,
            object: object.clone().unbind(),
            as_array: object.py().import("numpy")?.getattr("ascontiguousarray")?.unbind(),
            watch: watch.clone(),
            may_repeat,
            checksum: OnceLock::new(),
        });
        let any_start = rules.start(object.py(), 0)?;
        Ok(Self { any_start, rules, has_own_names: true })
    }

    /// The same game, with its moves named by their ids.
    pub fn with_numbered_moves(self) -> Self {
        Self { has_own_names: false, ..self }
    }

    fn seeded_start(&self, seed: u32) -> PythonState {
        self.rules.watch.call(|py| self.rules.start(py, seed)).unwrap_or_else(|_| self.any_start.clone())
    }

    /// Sums up all that the rules say in some games. Stored files have the result, so this must never change.
    fn sum_up_games(&self) -> String {
        let (mut sum, mut seed, mut state) = (crc32fast::Hasher::new(), 0, self.seeded_start(0));
        for _ in 0..SUMMED_POSITIONS {
            let node = &*state.0;
            sum.update(&[node.mover.map_or(2, |seat| seat.index() as u8)]);
            sum.update(&node.score().to_le_bytes());
            node.moves().iter().for_each(|action| sum.update(&action.to_le_bytes()));
            sum.update(&node.observation().iter().map(|&marked| u8::from(marked)).collect::<Vec<_>>());
            if let outcomes @ [_, ..] = &node.chances.outcomes[..] {
                outcomes.iter().for_each(|&(_, probability)| sum.update(&(probability as f32).to_le_bytes()));
                let outcome = draw_outcome(outcomes, &mut Random::new(sum.clone().finalize().into()));
                self.play(&mut state, outcome);
            } else if node.mover.is_some() {
                let action = node.moves()[sum.clone().finalize() as usize % node.moves().len()];
                self.play(&mut state, action);
            } else {
                seed += 1;
                state = self.seeded_start(seed);
            }
        }
        format!("{:08x}", sum.finalize())
    }
}

impl PythonState {
    /// Whether the rules still say of the user's object what they said when they were first asked.
    pub fn is_unchanged(&self) -> bool {
        let before = (self.0.position(), self.0.score(), self.0.observation());
        let object = Python::attach(|py| self.0.object.clone_ref(py));
        let now = self.0.rules.wrap(object, self.0.mover, Chances::default(), Line::default());
        before == (now.0.position(), now.0.score(), now.0.observation())
    }
}

impl Rules {
    fn call<'py>(&self, method: &Bound<'py, PyString>, state: &Py<PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.object.bind(method.py()).call_method1(method, (state,))
    }

    /// The error for an answer that breaks the contract.
    #[cold]
    fn refuse<T>(&self, method: &str, state: &Py<PyAny>, answer: &Bound<'_, PyAny>, fix: &str) -> PyResult<T> {
        let position = self.call(intern!(answer.py(), "position"), state)?.str()?.to_string();
        Err(PyValueError::new_err(format!(
            "{}: `{method}` returned {:.80} in the position {position:.400}; return {fix}",
            self.description.spec,
            answer.repr()?.to_string()
        )))
    }

    /// The start, after any dice that it begins with.
    fn start(self: &Arc<Self>, py: Python<'_>, seed: u32) -> PyResult<PythonState> {
        let mut state = self.state(self.object.bind(py).call_method1("start", (seed,))?, Line::default())?;
        let mut dice = Random::new(seed.into());
        while let outcomes @ [_, ..] = &state.0.chances.outcomes[..] {
            state = self.child(py, &state.0, draw_outcome(outcomes, &mut dice))?;
        }
        Ok(state)
    }

    fn child(self: &Arc<Self>, py: Python<'_>, parent: &Node, action: Action) -> PyResult<PythonState> {
        let (game, name) = (self.object.bind(py), intern!(py, "child"));
        let child = match parent.chances.object(action) {
            Some(outcome) => game.call_method1(name, (&parent.object, outcome))?,
            None => game.call_method1(name, (&parent.object, action))?,
        };
        let line = Line { mover: parent.mover, ..self.extend(&parent.line, &child)? };
        self.state(child, line)
    }

    fn state(self: &Arc<Self>, object: Bound<'_, PyAny>, line: Line) -> PyResult<PythonState> {
        let (py, object) = (object.py(), object.unbind());
        let chances = if self.description.chance { self.chances(py, &object)? } else { Chances::default() };
        let answer = self.call(intern!(py, "to_move"), &object)?;
        let mover = match answer.extract::<Option<usize>>() {
            Ok(Some(seat)) if seat < self.description.players => Some(Seat::BOTH[seat]),
            _ if !chances.outcomes.is_empty() => line.mover.or(Some(Seat::First)),
            Ok(None) => None,
            _ => return self.refuse("to_move", &object, &answer, "a seat below `players`, or None at the end"),
        };
        if mover.is_some() && line.plies >= MOST_PLIES {
            let position = self.call(intern!(py, "position"), &object)?.to_string();
            return Err(exception(endless(&position).at(&self.description.spec)));
        }
        Ok(self.wrap(object, mover, chances, line))
    }

    fn chances(&self, py: Python<'_>, state: &Py<PyAny>) -> PyResult<Chances> {
        let answer = self.call(intern!(py, "chance_outcomes"), state)?;
        Chances::read(&answer, self.description.actions)?
            .or_else(|fix| self.refuse("chance_outcomes", state, &answer, &fix))
    }

    /// The line that leads from `parent` to its `child`.
    fn extend(&self, parent: &Line, child: &Bound<'_, PyAny>) -> PyResult<Line> {
        let mut line = Line { plies: parent.plies + 1, ..parent.clone() };
        // With dice a position may come round again, and yet the game ends.
        if line.plies >= LONG_LINE && !self.may_repeat && !self.description.chance {
            let position = self.call(intern!(child.py(), "position"), child.as_unbound())?.to_string();
            if line.landmark.as_deref() == Some(&position) {
                let spec = &self.description.spec;
                return Err(PyValueError::new_err(format!("{spec}: in the position {position:.400}, {REPEATS}")));
            } else if line.plies.is_power_of_two() {
                line.landmark = Some(position.into());
            }
        }
        Ok(line)
    }

    fn wrap(self: &Arc<Self>, object: Py<PyAny>, mover: Option<Seat>, chances: Chances, line: Line) -> PythonState {
        let (moves, score, position, observation) = Default::default();
        PythonState(Arc::new(Node {
            rules: self.clone(),
            object,
            mover,
            chances,
            line,
            moves,
            score,
            position,
            observation,
        }))
    }
}

impl Node {
    /// The answer in `cell`, which `ask` gives the first time. `None` once the work has stopped.
    fn cached<'a, T>(&self, cell: &'a OnceLock<T>, ask: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<&'a T> {
        // Asking inside `get_or_init` could deadlock with a thread that holds the GIL.
        cell.get().or_else(|| self.rules.watch.call(ask).ok().map(|answer| cell.get_or_init(|| answer)))
    }

    fn moves(&self) -> &[Action] {
        let (rules, actions) = (&self.rules, self.rules.description.actions);
        let ask = |py: Python<'_>| {
            let answer = rules.call(intern!(py, "legal_actions"), &self.object)?;
            let mut moves = Vec::new();
            for action in answer.try_iter().into_iter().flatten() {
                let action = action?;
                moves.push(action.extract().ok().filter(|_| !action.is_instance_of::<PyBool>()).unwrap_or(Action::MAX));
            }
            moves.sort_unstable();
            if moves.last().is_none_or(|&highest| usize::from(highest) >= actions) || !moves.is_sorted_by(|a, b| a < b)
            {
                let last = actions - 1;
                let fix = format!("one or more ids from 0 to {last}, each once; for a mask, numpy.flatnonzero(mask)");
                return rules.refuse("legal_actions", &self.object, &answer, &fix);
            }
            Ok(moves)
        };
        if self.mover.is_none() || !self.chances.outcomes.is_empty() {
            &[]
        } else {
            self.cached(&self.moves, ask).map_or(&[0], Vec::as_slice)
        }
    }

    fn score(&self) -> i32 {
        let Description { players, largest_margin, .. } = self.rules.description;
        let largest = f64::from(if players == 2 { largest_margin } else { i32::MAX / 2 });
        let ask = |py: Python<'_>| {
            let answer = self.rules.call(intern!(py, "score"), &self.object)?;
            match answer.extract::<f64>() {
                Ok(score) if score.fract() == 0.0 && score.abs() <= largest => Ok(score as i32),
                _ => {
                    let raise = if players == 2 { ", or raise `largest_margin`" } else { "" };
                    let fix = format!("a whole number within ±{largest}{raise}");
                    self.rules.refuse("score", &self.object, &answer, &fix)
                }
            }
        };
        if players == 2 && self.mover.is_some() { 0 } else { self.cached(&self.score, ask).map_or(0, |&score| score) }
    }

    fn position(&self) -> &str {
        let ask = |py: Python<'_>| {
            let answer = self.rules.call(intern!(py, "position"), &self.object)?;
            match answer.extract::<String>() {
                Ok(text) if !text.is_empty() && !text.contains('\n') => Ok(text),
                _ => self.rules.refuse("position", &self.object, &answer, "one line of text"),
            }
        };
        self.cached(&self.position, ask).map_or("", String::as_str)
    }

    fn observation(&self) -> &[bool] {
        let (rules, shape) = (&self.rules, self.rules.description.shape);
        let ask = |py: Python<'_>| {
            let answer = rules.call(intern!(py, "observation"), &self.object)?;
            let array = rules.as_array.bind(py).call1((&answer, intern!(py, "f4"))).ok();
            if let Some(array) = array.and_then(|array| array.cast_into::<PyArrayDyn<f32>>().ok()) {
                let (sides, numbers) = (array.shape(), array.try_readonly()?);
                let is_flat = sides == [shape.iter().product::<usize>()];
                if !is_flat && !sides.iter().filter(|&&side| side != 1).eq(shape.iter().filter(|&&side| side != 1)) {
                    let fix = format!("an array of the shape in `observation_shape`, not {sides:?}");
                    return rules.refuse("observation", &self.object, &answer, &fix);
                }
                // With no early exit, this vectorises.
                let numbers = numbers.as_slice()?;
                if numbers.iter().fold(true, |all, &number| all & ((number == 0.0) | (number == 1.0))) {
                    return Ok(numbers.iter().map(|&number| number == 1.0).collect());
                }
            }
            rules.refuse("observation", &self.object, &answer, "zeros and ones, with a plane for each value of a count")
        };
        self.cached(&self.observation, ask).map_or(&[], Vec::as_slice)
    }
}

// Python's own hashes collide, and differ between processes. A position's text does neither.
impl PartialEq for PythonState {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.position(), self.0.score()) == (other.0.position(), other.0.score())
    }
}

impl Eq for PythonState {}

impl Hash for PythonState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.position().hash(hasher);
    }
}

impl std::fmt::Debug for PythonState {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0.position())
    }
}

impl Game for PythonGame {
    type State = PythonState;

    fn spec(&self) -> String {
        self.rules.description.spec.clone()
    }

    fn rules_checksum(&self) -> Option<String> {
        let Rules { description, checksum, watch, .. } = &*self.rules;
        description.rules_checksum.clone().or_else(|| checksum.get().cloned()).or_else(|| {
            let sum = self.sum_up_games();
            watch.stop().check().ok().map(|()| checksum.get_or_init(|| sum).clone())
        })
    }

    fn players(&self) -> usize {
        self.rules.description.players
    }

    fn actions(&self) -> usize {
        self.rules.description.actions
    }

    fn start(&self, random: &mut Random) -> PythonState {
        // 32 bits, which every generator in numpy takes.
        self.seeded_start(random.bits() as u32)
    }

    fn to_move(&self, state: &PythonState) -> Option<Seat> {
        state.0.mover
    }

    fn moves(&self, state: &PythonState, moves: &mut Vec<Action>) {
        state.0.moves().clone_into(moves);
    }

    fn play(&self, state: &mut PythonState, action: Action) {
        let (rules, parent) = (&self.rules, &*state.0);
        *state = rules.watch.call(|py| rules.child(py, parent, action)).unwrap_or_else(|_| {
            rules.wrap(Python::attach(|py| parent.object.clone_ref(py)), None, Chances::default(), Line::default())
        });
    }

    fn outcomes(&self) -> usize {
        if self.rules.description.chance { usize::from(Action::MAX) - self.actions() } else { 0 }
    }

    fn chance_outcomes(&self, state: &PythonState, outcomes: &mut Vec<(Action, f64)>) {
        outcomes.clone_from(&state.0.chances.outcomes);
    }

    fn is_chance(&self, state: &PythonState) -> bool {
        !state.0.chances.outcomes.is_empty()
    }

    fn score(&self, state: &PythonState) -> Score {
        Score::favouring(Seat::First, state.0.score())
    }

    fn observation_shape(&self) -> [usize; 3] {
        self.rules.description.shape
    }

    fn observe(&self, state: &PythonState, out: &mut [f32]) {
        out.iter_mut().zip(state.0.observation()).for_each(|(out, &marked)| *out = marked.into());
    }

    fn move_name(&self, action: Action) -> String {
        if let Some(outcome) = usize::from(action).checked_sub(self.actions()) {
            return format!("chance{outcome}");
        } else if !self.has_own_names {
            return format!("move{action}");
        }
        let name = self.rules.watch.call(|py| self.rules.object.call_method1(py, "move_name", (action,))?.extract(py));
        name.unwrap_or_default()
    }

    fn position(&self, state: &PythonState) -> String {
        state.0.position().into()
    }

    fn parse_position(&self, text: &str) -> Result<PythonState> {
        let rules = &self.rules;
        // Text that the rules choke on is bad input, and no fault of theirs.
        rules.watch.call(|py| {
            let state = rules.object.bind(py).call_method1("parse_position", (text.trim(),));
            match state.and_then(|state| rules.state(state, Line::default())) {
                Err(cause) if cause.is_instance_of::<PyException>(py) => {
                    Ok(Err(Error::input(format!("`{text:.80}` is no position of {}: {cause}", self.spec()))))
                }
                state => state.map(Ok),
            }
        })?
    }

    fn starts(&self) -> &dyn Starts<Self> {
        self
    }

    fn render(&self, state: &PythonState) -> String {
        let text = self.rules.watch.call(|py| self.rules.call(intern!(py, "render"), &state.0.object)?.extract());
        text.map_or_else(|_| String::new(), |text: String| text.trim_end().to_owned()) + "\n"
    }

    fn grid(&self) -> Option<Grid> {
        let [_, rows, cols] = self.observation_shape();
        self.rules.description.actions_are_cells.then_some(Grid { rows, cols })
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let planes = || (0..self.observation_shape()[0]).collect();
        let all = self.rules.description.symmetries.iter().cloned();
        all.map(|(cells, actions)| Symmetry { planes: planes(), cells, actions }).collect()
    }

    fn largest_margin(&self) -> i32 {
        if self.players() == 2 { self.rules.description.largest_margin } else { i32::MAX }
    }

    fn forfeit_points(&self, _: &PythonState) -> i32 {
        self.rules.description.forfeit_points
    }

    /// Takes the GIL once for the whole playout.
    fn playout(&self, state: &mut PythonState, random: &mut Random, _: &mut Vec<Action>) -> u32 {
        Python::attach(|_| {
            let mut plies = 0;
            while state.0.mover.is_some() {
                let action =
                    if self.is_chance(state) { self.roll(state, random) } else { random.pick(state.0.moves()) };
                self.play(state, action);
                plies += 1;
            }
            plies
        })
    }
}

impl Starts<Self> for PythonGame {
    fn opening_rule(&self) -> OpeningRule {
        OpeningRule::random(if self.players() == 1 || self.rules.description.chance { 0 } else { 4 })
    }

    fn start_keys(&self) -> &'static [&'static str] {
        &[]
    }
}
