//! The searches that choose self-play moves and improve on the model's own opinion.

use super::config::{Search, SelfPlayConfig, TargetConfig};
use super::levelling::Levelling;
use super::targets::soften;
use crate::game::{Action, Game, Guide, Random, Seat, Unit, Value, has_chance, may_have_players};
use crate::search::{AlphaBeta, Backup, Beam, Budget, Expectimax, Guidance, Gumbel, Switches, Visit};
use crate::{Error, Result, Stop};

/// What a search says about a position.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Answer {
    pub action: Action,
    /// On the scale of the rewards: a margin, an expected result, or points to come.
    pub value: Value,
    /// Whether what follows says nothing more about the position: `value` is exact, or `action`
    /// is not the move that it is for.
    pub cut: bool,
}

/// A position in which a self-play game needs a move, with the places for the answer.
pub(super) struct Request<G: Game> {
    pub state: G::State,
    /// Where the game began, and the moves since.
    pub start: G::State,
    pub history: Vec<Action>,
    /// If the move is an opponent's, the random number that chooses the opponent.
    pub opponent: Option<u64>,
    /// Whether to play the move that the model likes best at a glance. The search still gives the targets.
    pub is_hasty: bool,
    /// The search's own generator.
    pub random: Random,
    pub wants_prior: bool,
    /// If it is wanted, the prior's target: candidate moves with their probabilities.
    pub prior: Vec<(Action, f32)>,
    pub answer: Answer,
    /// Other positions that the search has targets for.
    pub visits: Vec<Visit>,
}

impl<G: Game> Request<G> {
    pub fn new(state: G::State, random: Random) -> Self {
        let (start, history, prior) = (state.clone(), Vec::new(), Vec::new());
        Self {
            state,
            start,
            history,
            opponent: None,
            is_hasty: false,
            random,
            wants_prior: false,
            prior,
            answer: Answer::default(),
            visits: Vec::new(),
        }
    }
}

pub(super) trait Searcher<G: Game> {
    fn new_game(&mut self) {}

    /// Answers a request from each game in play. Only Gumbel search gains from having several.
    fn answer(&mut self, requests: &mut [Request<G>]) -> Result<()>;

    /// The value of a position off the line of play.
    fn evaluate(&mut self, state: &G::State, random: &mut Random) -> Result<Value> {
        let mut requests = [Request::new(state.clone(), random.clone())];
        self.answer(&mut requests)?;
        random.clone_from(&requests[0].random);
        Ok(requests[0].answer.value)
    }
}

/// Refuses a search that does not suit the game.
pub(super) fn check<G: Game>(search: Search, game: &G) -> Result<()> {
    match (search, game.players()) {
        (Search::AlphaBeta | Search::Beam, _) if has_chance(game) => {
            Err(Error::input("`selfplay.search` cannot handle the game's chance; use expectimax or gumbel"))
        }
        (Search::AlphaBeta, 1) => {
            Err(Error::input("`selfplay.search`: alphabeta needs two players; use beam or gumbel"))
        }
        (Search::Beam, 2) => Err(Error::input("`selfplay.search`: beam needs one player; use alphabeta or gumbel")),
        _ => Ok(()),
    }
}

/// The searcher with these settings. `unit` is that of the model in training, which need not be the guide's.
pub(super) fn new<G: Game>(
    game: &G,
    play: &SelfPlayConfig,
    targets: &TargetConfig,
    unit: Unit,
    guide: &dyn Fn() -> Result<Box<dyn Guide<G>>>,
    stop: &Stop,
) -> Result<Box<dyn Searcher<G>>> {
    let (stop, temperature) = (stop.clone(), targets.temperature as f32);
    let value_alone = || guide().map(|guide| Guidance::apart(Some(guide), None));
    let searcher: Box<dyn Searcher<G>> = match play.search {
        Search::AlphaBeta if const { may_have_players::<G>(2) && !G::ALWAYS_HAS_CHANCE } => {
            let switches = Switches {
                tt: play.depth > 3,
                ordering: play.depth > 1 || play.selective,
                quiescence: play.quiescence,
                nullmove: false,
                selective: play.selective,
                threats: play.selective,
                solve: play.solve,
                radius: play.radius,
                ..Switches::default()
            };
            let guidance = if play.reads_prior() { Guidance::whole(guide()?) } else { value_alone()? };
            Box::new(AlphaBetaSearcher {
                guide_unit: guidance.unit(),
                search: AlphaBeta::new(game.clone(), guidance, switches),
                budget: Budget::depth(play.depth),
                radius: play.radius,
                values: Vec::new(),
                moves: Vec::new(),
                game: game.clone(),
                unit,
                temperature,
                stop,
            })
        }
        Search::Expectimax => Box::new(ExpectimaxSearcher {
            game: game.clone(),
            search: Expectimax::new(value_alone()?),
            budget: Budget::depth(play.depth),
            unit,
            temperature,
            stop,
        }),
        Search::Gumbel => Box::new(GumbelSearcher {
            game: game.clone(),
            guide: guide()?,
            searches: Vec::new(),
            radius: play.radius,
            sims: play.sims,
            unit,
            stop,
        }),
        Search::Beam if const { may_have_players::<G>(1) && !G::ALWAYS_HAS_CHANCE } => Box::new(BeamSearcher {
            beam: Beam::new(game.clone(), value_alone()?),
            guide: guide()?,
            backup: Backup { width: play.width, beams: play.beams.unwrap_or(0), lambda: targets.lambda as f32 },
            line: Vec::new(),
            expected: None,
            values: Vec::new(),
            moves: Vec::new(),
            game: game.clone(),
            temperature,
            stop,
        }),
        _ => unreachable!("`check` refuses a search that does not suit the game"),
    };
    if play.levelling == 0.0 && play.lopsided.unwrap_or(0.0) == 0.0 {
        return Ok(searcher);
    }
    let (share, radius) = (play.levelling, play.radius);
    Ok(Box::new(Levelling { game: game.clone(), searcher, guide: guide()?, share, radius, moves: Vec::new() }))
}

struct AlphaBetaSearcher<G: Game> {
    game: G,
    search: AlphaBeta<G>,
    budget: Budget,
    radius: usize,
    unit: Unit,
    /// A model of another kind, which teaches, may have another unit.
    guide_unit: Unit,
    temperature: f32,
    stop: Stop,
    values: Vec<(Action, Value)>,
    moves: Vec<Action>,
}

impl<G: Game> Searcher<G> for AlphaBetaSearcher<G> {
    fn new_game(&mut self) {
        self.search.forget();
    }

    fn answer(&mut self, requests: &mut [Request<G>]) -> Result<()> {
        for Request { state, wants_prior, prior, answer, .. } in requests {
            // Values for all moves cost a search for each, which the choice alone does not.
            let found = if *wants_prior && self.temperature > 0.0 {
                self.search.move_values(state, &self.budget, &self.stop, &mut self.values)?
            } else {
                self.search.search(state, &self.budget, &self.stop)?
            };
            if *wants_prior {
                prior.clear();
                if self.temperature > 0.0 {
                    // As a logit, a sure result is beyond every estimate.
                    let is_sure = |rank: usize| self.unit == Unit::Logit && self.search.is_decided(rank);
                    let values = self.values.iter().enumerate();
                    prior.extend(values.map(|(rank, &(action, value))| {
                        (action, if is_sure(rank) { f32::MAX.copysign(value.0) } else { value.0 })
                    }));
                } else {
                    self.game.nearby_moves(state, self.radius, &mut self.moves);
                    prior.extend(self.moves.iter().map(|&action| (action, 0.0)));
                }
                // A proved result and a logit are not on one scale, so then only the choice counts.
                let mixed = found.exact && self.unit == Unit::Logit;
                soften(prior, found.action, if mixed { 0.0 } else { self.temperature });
            }
            let is_reward = found.exact || self.guide_unit == self.unit && self.unit != Unit::Logit;
            let value = if is_reward {
                found.value
            } else {
                as_reward(self.guide_unit.expected_result(found.value), self.unit)
            };
            *answer = Answer { action: found.action, value, cut: found.exact };
        }
        Ok(())
    }
}

/// An expected result or points to come, on the scale of the rewards of a model with this unit.
fn as_reward(expected: f32, unit: Unit) -> Value {
    if matches!(unit, Unit::Margin { .. }) { unit.value_of(expected) } else { Value(expected) }
}

struct ExpectimaxSearcher<G: Game> {
    game: G,
    search: Expectimax<G>,
    budget: Budget,
    unit: Unit,
    temperature: f32,
    stop: Stop,
}

impl<G: Game> Searcher<G> for ExpectimaxSearcher<G> {
    fn answer(&mut self, requests: &mut [Request<G>]) -> Result<()> {
        for Request { state, wants_prior, prior, answer, .. } in requests {
            let found = self.search.search(&self.game, state, &self.budget, &self.stop)?;
            if *wants_prior {
                prior.clone_from(&self.search.values);
                soften(prior, found.action, self.temperature);
            }
            *answer = Answer { action: found.action, value: as_reward(found.value.0, self.unit), cut: false };
        }
        Ok(())
    }
}

struct GumbelSearcher<G: Game> {
    game: G,
    guide: Box<dyn Guide<G>>,
    /// One for each request.
    searches: Vec<Gumbel<G>>,
    radius: usize,
    sims: u32,
    unit: Unit,
    stop: Stop,
}

impl<G: Game> Searcher<G> for GumbelSearcher<G> {
    fn answer(&mut self, requests: &mut [Request<G>]) -> Result<()> {
        self.searches
            .resize_with(self.searches.len().max(requests.len()), || Gumbel::new(self.game.clone(), self.radius));
        let searches = &mut self.searches[..requests.len()];
        for (search, request) in searches.iter_mut().zip(&*requests) {
            search.start(&request.state, self.sims as usize, &request.random);
        }
        Gumbel::run(searches, &mut *self.guide, &self.stop)?;
        for (search, request) in searches.iter_mut().zip(requests) {
            let (action, result) = search.conclude(&mut request.prior, &mut request.random);
            request.answer = Answer { action, value: as_reward(result, self.unit), cut: false };
        }
        Ok(())
    }
}

/// Values come from looking one move ahead. Moves follow the best line of a beam, so that the
/// returns are those of better play than the model's own.
struct BeamSearcher<G: Game> {
    game: G,
    guide: Box<dyn Guide<G>>,
    beam: Beam<G>,
    backup: Backup,
    temperature: f32,
    stop: Stop,
    /// The rest of the planned line, last move first, and the position that it goes on from.
    line: Vec<Action>,
    expected: Option<G::State>,
    values: Vec<(Action, f32)>,
    moves: Vec<Action>,
}

impl<G: Game> BeamSearcher<G> {
    /// Fills `values`, and returns the best of them.
    fn look_ahead(&mut self, state: &G::State) -> Result<(Action, f32)> {
        self.game.moves(state, &mut self.moves);
        let points = |state: &G::State| self.game.score(state).margin(Seat::First) as f32;
        self.values.clear();
        for &action in &self.moves {
            let mut next = state.clone();
            self.game.play(&mut next, action);
            let to_come = if self.game.to_move(&next).is_some() { self.guide.try_value(&next)?.0 } else { 0.0 };
            self.values.push((action, points(&next) - points(state) + to_come));
        }
        Ok(self.values.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default())
    }

    fn follow_beam(
        &mut self,
        state: &G::State,
        random: &mut Random,
        visits: &mut Vec<Visit>,
    ) -> Result<Option<Action>> {
        if self.expected.as_ref() != Some(state) {
            self.line = match self.backup {
                Backup { beams: 0, width: 1, .. } => return Ok(None),
                Backup { beams: 0, width, .. } => self.beam.plan(state, width, &self.stop)?,
                backup => self.beam.explore(state, backup, &self.stop, random, visits)?,
            };
            self.line.reverse();
        }
        Ok(self.line.pop().inspect(|&action| self.game.play(self.expected.insert(state.clone()), action)))
    }
}

impl<G: Game> Searcher<G> for BeamSearcher<G> {
    fn new_game(&mut self) {
        self.expected = None;
    }

    fn answer(&mut self, requests: &mut [Request<G>]) -> Result<()> {
        for Request { state, wants_prior, prior, answer, random, visits, .. } in requests {
            let (greedy, value) = self.look_ahead(state)?;
            let action = self.follow_beam(state, random, visits)?.unwrap_or(greedy);
            if *wants_prior {
                prior.clone_from(&self.values);
                soften(prior, action, self.temperature);
            }
            *answer = Answer { action, value: Value(value), cut: false };
        }
        Ok(())
    }

    fn evaluate(&mut self, state: &G::State, _: &mut Random) -> Result<Value> {
        Ok(Value(self.look_ahead(state)?.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Evaluator;
    use crate::games::gomoku::Gomoku;

    /// Whoever is to move is far behind, though not proved lost.
    struct Gloomy;

    impl<G: Game> Evaluator<G> for Gloomy {
        fn value(&mut self, _: &G::State) -> Value {
            Value(-3.0)
        }

        fn unit(&self) -> Unit {
            Unit::Logit
        }
    }

    #[test]
    fn a_proved_loss_gets_none_of_the_priors_target_however_low_the_other_moves_are_valued() {
        let game = <Gomoku>::new(3, 3, 3).unwrap();
        let config = SelfPlayConfig { depth: 2, ..SelfPlayConfig::default() };
        let guide = || Ok(Box::new(Gloomy).into_guide());
        let targets = TargetConfig { temperature: 0.25, ..TargetConfig::default() };
        let mut searcher = new(&game, &config, &targets, Unit::Logit, &guide, &Stop::new()).unwrap();
        // Every move but c1 lets X finish the top row.
        let request = Request::new(game.parse_position("XX-/-O-/--- O").unwrap(), Random::new(1));
        let mut requests = [Request { wants_prior: true, ..request }];
        searcher.answer(&mut requests).unwrap();
        assert_eq!(requests[0].prior.len(), 6);
        assert!(
            requests[0].prior.iter().all(|&(action, share)| share == f32::from(action == 2)),
            "{:?}",
            requests[0].prior
        );
    }
}
