//! A check that a game keeps the promises of [`Game`], on which searches and learners rely.

use std::collections::{HashMap, HashSet};

use super::chance::{MOST_PLIES, check_chance, list_outcomes, moves_or_outcomes};
use super::{Action, ActionSet, Evaluator, Forcing, Game, Hints, Random, Seat, Symmetry, parse_moves};
use crate::{Error, Result};

/// Each chance node is rolled this often, to see that only its outcomes come up.
const ROLLS: usize = 4;
/// A game's solver is compared with a plain search where at most this many plies remain.
const SOLVED_PLIES: usize = 5;

/// The advice for a game whose moves depend on chance.
pub const USE_CHANCE_MOVES: &str = "make each roll a chance node, whose outcomes `chance_outcomes` lists";

/// Plays `games` seeded random games, and checks every position on the way: moves, notation,
/// chances, observations, symmetries, keys, playouts, search hints, evaluations and the solver.
///
/// Call it from a test of each new game.
///
/// # Errors
/// The first broken promise, with the position where it broke.
pub fn check_conformance<G: Game>(game: &G, games: usize, seed: u64) -> Result<()> {
    let mut checker = Checker::new(game, seed).map_err(|error| error.at(game.spec()))?;
    (0..games).try_for_each(|_| checker.play_one()).map_err(|error| error.at(game.spec()))
}

fn ensure(kept: bool, promise: &str) -> Result<()> {
    if kept { Ok(()) } else { Err(Error::failed(promise)) }
}

struct Checker<'a, G: Game> {
    game: &'a G,
    random: Random,
    symmetries: Vec<Symmetry>,
    /// These live across positions, so that an incremental one shows what it remembers wrongly.
    evaluators: Vec<(&'static str, Box<dyn Evaluator<G>>)>,
    /// Reused, so that a method that fails to clear its buffer is caught.
    buffer: Vec<Action>,
    set: ActionSet,
    keys: HashMap<u64, (String, Option<Seat>)>,
}

impl<'a, G: Game> Checker<'a, G> {
    fn new(game: &'a G, seed: u64) -> Result<Self> {
        ensure(matches!(game.players(), 1 | 2), "`players` must be 1 or 2")?;
        ensure(G::PLAYERS.is_none_or(|players| players == game.players()), "`PLAYERS` must equal `players`")?;
        ensure(!G::ALWAYS_HAS_CHANCE || game.outcomes() > 0, "`ALWAYS_HAS_CHANCE` needs `outcomes`")?;
        let has_ids = game.actions() > 0 && game.actions() + game.outcomes() <= Action::MAX.into();
        ensure(has_ids, "`actions` must be from 1 to 65,535, `outcomes` included")?;
        ensure(game.grid().is_none_or(|grid| grid.cells() <= game.actions()), "each cell of `grid` must be an action")?;
        let symmetries = game.symmetries();
        check_group(&symmetries, &Symmetry::identity(game.observation_shape(), game.actions()))?;
        let evaluators = game.heuristics().iter().map(|&name| Some((name, game.heuristic(name)?)));
        let evaluators: Option<Vec<_>> = evaluators.collect();
        Ok(Self {
            game,
            random: Random::new(seed),
            symmetries,
            evaluators: evaluators.ok_or_else(|| Error::failed("`heuristic` must know each name in `heuristics`"))?,
            buffer: Vec::new(),
            set: ActionSet::new(game.actions()),
            keys: HashMap::new(),
        })
    }

    fn play_one(&mut self) -> Result<()> {
        let game = self.game;
        check_chance(game, &mut self.random.clone())?;
        let again = game.start(&mut self.random.clone());
        let start = game.start(&mut self.random);
        ensure(start == again, "`start` must take all its chance from the generator")?;
        if let Some(exploring) = game.starts().exploring_start(&mut self.random) {
            self.check_position(&exploring).map_err(|error| error.at(game.position(&exploring)))?;
        }

        let (mut state, mut played) = (start.clone(), Vec::new());
        loop {
            let moves = self.check_position(&state).map_err(|error| error.at(game.position(&state)))?;
            if moves.is_empty() {
                break;
            }
            ensure(played.len() < MOST_PLIES, "every game must end")?;
            let is_chance = game.is_chance(&state);
            let action = if is_chance { game.roll(&state, &mut self.random) } else { self.random.pick(&moves) };
            self.check_move(&state, action).map_err(|error| error.at(game.position(&state)))?;
            game.play(&mut state, action);
            played.push(action);
        }

        let names: Vec<String> = played.iter().map(|&action| game.move_name(action)).collect();
        // Names like `11-15` and `roll` cannot run together.
        let is_digit = |c: char| c.is_ascii_digit();
        let stands_apart = |name: &String| {
            name.starts_with(is_digit) && super::split_moves(name).count() > 1
                || !name.ends_with(is_digit) && name != "pass"
        };
        let read =
            parse_moves(game, &mut start.clone(), &names.join(if names.iter().any(stands_apart) { " " } else { "" }));
        ensure(read.as_ref() == Ok(&played), "move names must read back when they run together")?;
        self.check_hidden_chance(&start, &played)?;
        self.check_mirrored_play(&start, &played)?;
        self.check_playout(&start)
    }

    /// Returns the legal moves, or the outcomes.
    fn check_position(&mut self, state: &G::State) -> Result<Vec<Action>> {
        let is_chance = self.game.is_chance(state);
        let moves = if is_chance { self.check_rolls(state)? } else { self.check_moves(state)? };
        let observation = observe(self.game, state);
        ensure(observation.iter().all(|&x| x == 0.0 || x == 1.0), "`observe` must set every element to 0 or 1")?;
        self.check_notation(state, &moves, &observation)?;
        if is_chance {
            self.check_baselines(state, &[])?;
        } else if !moves.is_empty() {
            self.check_hints(state, &moves)?;
            self.check_baselines(state, &moves)?;
            self.check_solver(state, &moves)?;
        }
        Ok(moves)
    }

    fn check_rolls(&mut self, state: &G::State) -> Result<Vec<Action>> {
        let outcomes = list_outcomes(self.game, state);
        let is_possible =
            |rolled| outcomes.iter().any(|&(outcome, probability)| outcome == rolled && probability > 0.0);
        let rolls_well = (0..ROLLS).all(|_| is_possible(self.game.roll(state, &mut self.random)));
        ensure(rolls_well, "`roll` must draw one of `chance_outcomes`")?;
        Ok(outcomes.into_iter().map(|(outcome, _)| outcome).collect())
    }

    fn check_moves(&mut self, state: &G::State) -> Result<Vec<Action>> {
        let game = self.game;
        let mut moves = vec![Action::MAX];
        game.moves(state, &mut moves);
        ensure(moves.is_sorted_by(|a, b| a < b), "`moves` must replace its list with ids in rising order")?;
        ensure(moves.iter().all(|&action| usize::from(action) < game.actions()), "ids must be below `actions`")?;
        let mover = game.to_move(state);
        ensure(moves.is_empty() == mover.is_none(), "`moves` must be empty exactly when `to_move` is `None`")?;
        ensure(mover.is_none_or(|seat| seat.index() < game.players()), "`to_move` must be one of `players`")?;
        ensure(moves.len() == 1 || game.pass().is_none_or(|pass| !moves.contains(&pass)), "a pass must be forced")?;
        game.legal_set(state, &mut self.set, &mut self.buffer);
        ensure(self.set.iter().eq(moves.iter().copied()), "`legal_set` must equal `moves`")?;
        Ok(moves)
    }

    fn check_notation(&mut self, state: &G::State, moves: &[Action], observation: &[f32]) -> Result<()> {
        let game = self.game;
        let text = game.position(state);
        ensure(!text.contains('\n'), "`position` must be one line")?;
        ensure(game.render(state).ends_with('\n'), "`render` must end in a newline")?;
        let read = game.parse_position(&text).map_err(|error| Error::failed(format!("`parse_position`: {error}")))?;
        moves_or_outcomes(game, &read, &mut self.buffer);
        let same = game.position(&read) == text && self.buffer == moves && observe(game, &read) == observation;
        ensure(same, "`parse_position` must read what `position` writes")?;
        ensure(read != *state || game.key(&read) == game.key(state), "equal states must have equal keys")?;
        let identity = (text, game.to_move(state));
        let known = self.keys.entry(game.key(state)).or_insert_with(|| identity.clone());
        ensure(*known == identity, "`key` must tell positions apart")
    }

    fn check_hints(&mut self, state: &G::State, moves: &[Action]) -> Result<()> {
        let (game, listed) = (self.game, &mut self.buffer);
        game.nearby_moves(state, 0, listed);
        ensure(listed == moves, "`nearby_moves` at radius 0 must equal `moves`")?;
        for radius in [1, 2] {
            game.nearby_moves(state, radius, listed);
            ensure(!listed.is_empty() && is_subset(listed, moves), "`nearby_moves` must list some legal moves")?;
            ensure(game.has_radius() || listed == moves, "`has_radius` must say that the radius matters")?;
        }
        moves.clone_into(listed);
        game.starts().narrow_opening(state, listed);
        ensure(!listed.is_empty() && is_subset(listed, moves), "`narrow_opening` must keep some legal moves")?;
        let forcing = game.hints().forcing(state, listed);
        ensure(is_subset(listed, moves), "`forcing` must list legal moves, each once")?;
        ensure(forcing == Forcing::Optional || !listed.is_empty(), "`Forcing::Obligatory` needs a move")?;
        let mut ranks = vec![0];
        game.hints().rank_moves(state, moves, &mut ranks);
        let ranked = ranks.len() == moves.len() && ranks.iter().all(|rank| rank.abs() <= 10_000);
        ensure(ranked, "`rank_moves` must give each move a rank within ±10,000")?;
        if game.hints().null_move_is_sound() {
            let mut next = state.clone();
            game.hints().play_null_move(&mut next);
            ensure(game.to_move(&next) == game.to_move(state).map(Seat::other), "a null move must hand over the turn")?;
            ensure(game.key(&next) != game.key(state), "a null move must change the key")?;
        }
        Ok(())
    }

    fn check_baselines(&mut self, state: &G::State, moves: &[Action]) -> Result<()> {
        for (name, evaluator) in &mut self.evaluators {
            let value = evaluator.value(state).0;
            let fresh = self.game.heuristic(name).map_or(f32::NAN, |mut fresh| fresh.value(state).0);
            let steady = value.is_finite() && (value - fresh).abs() <= 1e-4 * value.abs().max(1.0);
            ensure(steady, "a value must be finite, and not depend on earlier calls")
                .map_err(|error| error.at(name))?;
        }
        let Some(mut prior) = self.game.handcrafted_prior().filter(|_| !moves.is_empty()) else { return Ok(()) };
        let mut logits = vec![0.0];
        prior.try_logits(state, moves, &mut logits)?;
        let finite = logits.len() == moves.len() && logits.iter().all(|logit| logit.is_finite());
        ensure(finite, "the prior must give each move a finite logit")
    }

    fn check_solver(&self, state: &G::State, moves: &[Action]) -> Result<()> {
        let game = self.game;
        let near_the_end = game.players() == 2
            && game.outcomes() == 0
            && game.remaining(state).is_some_and(|plies| plies <= SOLVED_PLIES);
        let Some((mut solver, mover)) = near_the_end.then(|| game.solver()).flatten().zip(game.to_move(state)) else {
            return Ok(());
        };
        let margin = perfect_margin(game, state, mover);
        let solved = solver.solve(state, &mut |_| true).is_some_and(|solution| {
            solution.margin == margin
                && moves.contains(&solution.best)
                && perfect_margin(game, &after(game, state, solution.best), mover) == margin
        });
        ensure(solved, "the solver must agree with a search of the whole tree")
    }

    fn check_move(&self, state: &G::State, action: Action) -> Result<()> {
        let game = self.game;
        let name = game.move_name(action);
        let reads_back = [name.to_uppercase(), name].iter().all(|name| game.parse_move(state, name) == Ok(action));
        ensure(reads_back, "`parse_move` must read what `move_name` writes, in any letter case")?;
        let next = after(game, state, action);
        let repeats = (0..ROLLS).all(|_| after(game, state, action) == next);
        ensure(repeats, &format!("a move's result is not repeatable; {USE_CHANCE_MOVES}"))?;
        if game.is_chance(state) {
            return Ok(());
        }
        if let Some((before, left)) = game.remaining(state).zip(game.remaining(&next)) {
            ensure(left + usize::from(game.pass() != Some(action)) <= before, "`remaining` must fall with each move")?;
        }
        let points = game.score(&next).margin(Seat::First) - game.score(state).margin(Seat::First);
        let gains_points = game.players() == 2 || game.to_move(&next).is_none() || game.gain(state, action) == points;
        ensure(gains_points, "with one player, `gain` must be the move's points")
    }

    /// A start that looks like another must play like it. If not, it hides a seed, from which a search would read
    /// every roll to come.
    fn check_hidden_chance(&mut self, start: &G::State, played: &[Action]) -> Result<()> {
        let game = self.game;
        let look = |state: &G::State| {
            let mut moves = Vec::new();
            moves_or_outcomes(game, state, &mut moves);
            (observe(game, state), game.to_move(state), moves)
        };
        let (mut state, mut twin) = (start.clone(), game.start(&mut self.random.clone()));
        if twin == state || look(&twin) != look(&state) {
            return Ok(());
        }
        for &action in played {
            let before = state.clone();
            [&mut state, &mut twin].into_iter().for_each(|state| game.play(state, action));
            if look(&twin) != look(&state) {
                let problem = "a move's result is not repeatable, since it depends on something that `start` drew and \
                               no player sees, and that searches would read";
                return Err(Error::failed(format!("{problem}; {USE_CHANCE_MOVES}")).at(game.position(&before)));
            }
        }
        Ok(())
    }

    /// Only a symmetry that leaves the start as it is can be followed by playing moves, up to the first roll.
    fn check_mirrored_play(&mut self, start: &G::State, played: &[Action]) -> Result<()> {
        let game = self.game;
        'all: for symmetry in self.symmetries[1..].iter().filter(|symmetry| is_image(game, symmetry, start, start)) {
            let (mut state, mut mirrored) = (start.clone(), start.clone());
            for &action in played {
                let Some(&image) = symmetry.actions.get(usize::from(action)) else { continue 'all };
                game.moves(&mirrored, &mut self.buffer);
                ensure(self.buffer.contains(&image), "a symmetry must map legal moves to legal moves")?;
                game.play(&mut state, action);
                game.play(&mut mirrored, image);
                ensure(is_image(game, symmetry, &state, &mirrored), "a symmetry must map cells and moves alike")?;
            }
            let same_end = game.to_move(&mirrored).is_none() && game.score(&mirrored) == game.score(&state);
            ensure(same_end, "a symmetry must keep the score")?;
        }
        Ok(())
    }

    fn check_playout(&mut self, start: &G::State) -> Result<()> {
        let (game, mut end) = (self.game, start.clone());
        let plies = game.playout(&mut end, &mut self.random, &mut self.buffer);
        ensure(game.to_move(&end).is_none(), "`playout` must reach the end")?;
        ensure((plies == 0) == game.to_move(start).is_none(), "`playout` must count its moves")?;
        self.check_position(&end).map(drop).map_err(|error| error.at("after `playout`"))
    }
}

fn check_group(symmetries: &[Symmetry], identity: &Symmetry) -> Result<()> {
    fn sorted<T: Clone + Ord>(items: &[T]) -> Vec<T> {
        let mut items = items.to_vec();
        items.sort_unstable();
        items
    }
    ensure(symmetries.first() == Some(identity), "the first symmetry must be the identity")?;
    for Symmetry { planes, cells, actions } in symmetries {
        let sorted = Symmetry { planes: sorted(planes), cells: sorted(cells), actions: sorted(actions) };
        ensure(sorted == *identity, "each list of a symmetry must be a permutation")?;
    }
    for (first, second) in symmetries.iter().flat_map(|first| symmetries.iter().map(move |second| (first, second))) {
        let both = Symmetry {
            planes: first.planes.iter().map(|&plane| second.planes[plane]).collect(),
            cells: first.cells.iter().map(|&cell| second.cells[cell]).collect(),
            actions: first.actions.iter().map(|&action| second.actions[usize::from(action)]).collect(),
        };
        ensure(symmetries.contains(&both), "one symmetry after another must be a symmetry too")?;
    }
    Ok(())
}

/// Whether `listed` has no repeat, and only members of the sorted list `moves`.
fn is_subset(listed: &[Action], moves: &[Action]) -> bool {
    let mut seen = HashSet::new();
    listed.iter().all(|action| moves.binary_search(action).is_ok() && seen.insert(action))
}

fn observe<G: Game>(game: &G, state: &G::State) -> Vec<f32> {
    let mut observation = vec![f32::NAN; game.observation_shape().iter().product()];
    game.observe(state, &mut observation);
    observation
}

fn is_image<G: Game>(game: &G, symmetry: &Symmetry, state: &G::State, image: &G::State) -> bool {
    let observation = observe(game, state);
    let mut expected = observation.clone();
    symmetry.apply(&observation, &mut expected);
    expected == observe(game, image)
}

fn after<G: Game>(game: &G, state: &G::State, action: Action) -> G::State {
    let mut next = state.clone();
    game.play(&mut next, action);
    next
}

fn perfect_margin<G: Game>(game: &G, state: &G::State, seat: Seat) -> i32 {
    let mut moves = Vec::new();
    game.moves(state, &mut moves);
    let margins = moves.iter().map(|&action| perfect_margin(game, &after(game, state, action), seat));
    let best = if game.to_move(state) == Some(seat) { margins.max() } else { margins.min() };
    best.unwrap_or_else(|| game.score(state).margin(seat))
}
