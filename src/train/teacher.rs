//! The searches that choose self-play moves and improve on the model's own opinion.

use super::config::{Config, Search};
use super::levelling::Levelling;
use super::targets::soften;
use crate::game::{Action, Evaluator, Game, Policy, Random, Seat, Unit, Value};
use crate::search::{AlphaBeta, Beam, Budget, Gumbel, Switches};
use crate::{Error, Result, Stop};

/// What a search says about a position.
pub(super) struct Advice {
    pub action: Action,
    /// On the scale of the rewards: a margin, an expected result, or points to come.
    pub value: Value,
    /// Whether what follows says nothing more about the position: `value` is exact, or `action`
    /// is not the move that it is for.
    pub cut: bool,
}

/// Where a prior target goes, if one is wanted: candidate moves with their probabilities.
pub(super) type PriorTarget<'a> = Option<&'a mut Vec<(Action, f32)>>;

pub(super) trait Teacher<G: Game> {
    fn new_game(&mut self) {}

    fn advise(&mut self, state: &G::State, prior: PriorTarget<'_>, random: &mut Random) -> Advice;

    /// The value of a position off the line of play.
    fn judge(&mut self, state: &G::State, random: &mut Random) -> Value {
        self.advise(state, None, random).value
    }
}

/// Refuses a search that does not suit a game with this many players.
pub(super) fn check(search: Search, players: usize) -> Result<()> {
    match (search, players) {
        (Search::AlphaBeta, 1) => {
            Err(Error::input("`selfplay.search`: alphabeta needs two players; use beam or gumbel"))
        }
        (Search::Beam, 2) => Err(Error::input("`selfplay.search`: beam needs one player; use alphabeta or gumbel")),
        _ => Ok(()),
    }
}

pub(super) fn teacher<G: Game>(
    game: &G,
    config: &Config,
    evaluator: &dyn Fn() -> Box<dyn Evaluator<G>>,
    policy: &dyn Fn() -> Box<dyn Policy<G>>,
    stop: &Stop,
) -> Box<dyn Teacher<G>> {
    let (play, temperature, stop) = (&config.selfplay, config.targets.temperature as f32, stop.clone());
    let (game, first) = (game.clone(), evaluator());
    let unit = first.unit();
    let levelled = game.clone();
    let teacher: Box<dyn Teacher<G>> = match play.search {
        Search::AlphaBeta => {
            let switches = Switches {
                tt: play.depth > 3,
                ordering: play.depth > 1,
                quiescence: play.quiescence,
                nullmove: false,
                selective: play.selective,
                solve: play.solve,
                radius: play.radius,
            };
            Box::new(AlphaBetaTeacher {
                search: AlphaBeta::new(game.clone(), first, play.reads_prior().then(policy), switches),
                budget: Budget::depth(play.depth),
                radius: play.radius,
                values: Vec::new(),
                moves: Vec::new(),
                game,
                unit,
                temperature,
                stop,
            })
        }
        Search::Gumbel => {
            let search = Gumbel::new(game, first, policy(), play.radius);
            Box::new(GumbelTeacher { search, sims: play.sims, unit, scratch: Vec::new() })
        }
        Search::Beam => Box::new(BeamTeacher {
            beam: Beam::new(game.clone(), evaluator()),
            evaluator: first,
            width: play.width,
            line: Vec::new(),
            expected: None,
            values: Vec::new(),
            moves: Vec::new(),
            game,
            temperature,
            stop,
        }),
    };
    if play.levelling == 0.0 {
        return teacher;
    }
    let (share, radius) = (play.levelling, play.radius);
    Box::new(Levelling { game: levelled, teacher, evaluator: evaluator(), share, radius, moves: Vec::new() })
}

struct AlphaBetaTeacher<G: Game> {
    game: G,
    search: AlphaBeta<G>,
    budget: Budget,
    radius: usize,
    unit: Unit,
    temperature: f32,
    stop: Stop,
    values: Vec<(Action, Value)>,
    moves: Vec<Action>,
}

impl<G: Game> Teacher<G> for AlphaBetaTeacher<G> {
    fn new_game(&mut self) {
        self.search.forget();
    }

    fn advise(&mut self, state: &G::State, prior: PriorTarget<'_>, _: &mut Random) -> Advice {
        let found = match prior {
            None => self.search.search(state, &self.budget, &self.stop),
            Some(prior) => {
                prior.clear();
                // Values for all moves cost a search for each, which the choice alone does not.
                let found = if self.temperature > 0.0 {
                    let found = self.search.move_values(state, &self.budget, &self.stop, &mut self.values);
                    prior.extend(self.values.iter().map(|&(action, value)| (action, value.0)));
                    found
                } else {
                    self.game.nearby_moves(state, self.radius, &mut self.moves);
                    prior.extend(self.moves.iter().map(|&action| (action, 0.0)));
                    self.search.search(state, &self.budget, &self.stop)
                };
                // A proved result and a logit are not on one scale, so then only the choice counts.
                let mixed = found.exact && self.unit == Unit::Logit;
                soften(prior, found.action, if mixed { 0.0 } else { self.temperature });
                found
            }
        };
        let logit = self.unit == Unit::Logit && !found.exact;
        let value = if logit { Value(self.unit.expected_result(found.value)) } else { found.value };
        Advice { action: found.action, value, cut: found.exact }
    }
}

struct GumbelTeacher<G: Game> {
    search: Gumbel<G>,
    sims: u32,
    unit: Unit,
    scratch: Vec<(Action, f32)>,
}

impl<G: Game> Teacher<G> for GumbelTeacher<G> {
    fn advise(&mut self, state: &G::State, prior: PriorTarget<'_>, random: &mut Random) -> Advice {
        /// A won position is worth about this many times the unit's scale, not infinitely many.
        const SUREST: f32 = 0.995;
        let (action, result) = self.search.search(state, self.sims as _, random, prior.unwrap_or(&mut self.scratch));
        let value = match self.unit {
            Unit::Margin { scale } => scale * result.clamp(-SUREST, SUREST).atanh(),
            _ => result,
        };
        Advice { action, value: Value(value), cut: false }
    }
}

/// Values come from looking one move ahead. Moves follow the best line of a beam, so that the
/// returns are those of better play than the model's own.
struct BeamTeacher<G: Game> {
    game: G,
    evaluator: Box<dyn Evaluator<G>>,
    beam: Beam<G>,
    width: usize,
    temperature: f32,
    stop: Stop,
    /// The rest of the planned line, last move first, and the position that it goes on from.
    line: Vec<Action>,
    expected: Option<G::State>,
    values: Vec<(Action, f32)>,
    moves: Vec<Action>,
}

impl<G: Game> BeamTeacher<G> {
    /// Fills `values`, and returns the best of them.
    fn look_ahead(&mut self, state: &G::State) -> (Action, f32) {
        self.game.moves(state, &mut self.moves);
        let points = |state: &G::State| self.game.score(state).margin(Seat::First) as f32;
        self.values.clear();
        for &action in &self.moves {
            let mut next = state.clone();
            self.game.play(&mut next, action);
            let to_come = self.game.to_move(&next).map_or(0.0, |_| self.evaluator.value(&next).0);
            self.values.push((action, points(&next) - points(state) + to_come));
        }
        self.values.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    fn follow_beam(&mut self, state: &G::State) -> Option<Action> {
        if self.expected.as_ref() != Some(state) {
            self.line = self.beam.plan(state, self.width, &self.stop);
            self.line.reverse();
        }
        let action = self.line.pop()?;
        self.game.play(self.expected.insert(state.clone()), action);
        Some(action)
    }
}

impl<G: Game> Teacher<G> for BeamTeacher<G> {
    fn new_game(&mut self) {
        self.expected = None;
    }

    fn advise(&mut self, state: &G::State, prior: PriorTarget<'_>, _: &mut Random) -> Advice {
        let (greedy, value) = self.look_ahead(state);
        let action = if self.width > 1 { self.follow_beam(state).unwrap_or(greedy) } else { greedy };
        if let Some(prior) = prior {
            prior.clone_from(&self.values);
            soften(prior, action, self.temperature);
        }
        Advice { action, value: Value(value), cut: false }
    }

    fn judge(&mut self, state: &G::State, _: &mut Random) -> Value {
        Value(self.look_ahead(state).1)
    }
}
