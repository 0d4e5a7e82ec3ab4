//! The one place where a game's type is erased.

use std::sync::Arc;
use std::time::Duration;

use plyground_lab::dynamic::{
    DynEntrant, DynGame, DynGuide, DynPlayer, DynSolver, DynState, FeatureReader, TurnOptions, ValueSource,
};
use plyground_lab::jobs::{Tally, Workload};
use plyground_lab::train::SelfPlay;
use plyground_model::train::config::Config;

use super::dyn_state::TypedState;
use super::{Features, GameFacts};
use crate::env::Reward;
use crate::export::ExportSource;
use crate::game::{
    Action, Game, Guide, OpeningRule, Query, Random, Solution, Solver, Stream, Symmetry, Unit, Value, has_chance,
    may_have_players,
};
use crate::input::unknown;
use crate::model::{Body, Model, ProbCut};
use crate::players::{Catalog, Decision, Player, Turn};
use crate::search::{Asked, Budget, Guidance, Meter, adapted, best_solver, fit_probcut, solve_move};
use crate::{Error, Result, Spec, Stop};

/// Every position holds one, so it is cheap to clone.
#[derive(Clone)]
pub(super) struct TypedGame<G: Game>(Arc<(Catalog<G>, GameFacts)>);

impl<G: Game> TypedGame<G> {
    pub fn erase(catalog: Catalog<G>) -> Arc<dyn DynGame> {
        let players = catalog.players().iter().map(|about| about.name.into()).collect();
        let facts = GameFacts::new(catalog.game(), players);
        Arc::new(Self(Arc::new((catalog, facts))))
    }

    fn catalog(&self) -> &Catalog<G> {
        &self.0.0
    }

    pub fn rules(&self) -> &G {
        self.catalog().game()
    }

    fn typed_guide(&self, source: ValueSource<'_>) -> Result<Box<dyn Guide<G>>> {
        match source {
            ValueSource::Model(model) => model.guide(self.rules()),
            ValueSource::Heuristic(name) => match self.rules().heuristic(name) {
                Some(evaluator) => Ok(evaluator.into_guide()),
                None => Err(unknown("evaluation", name, self.rules().heuristics())),
            },
        }
    }
}

impl<G: Game> DynGame for TypedGame<G> {
    fn facts(&self) -> &GameFacts {
        &self.0.1
    }

    fn rules_checksum(&self) -> Option<String> {
        self.rules().rules_checksum()
    }

    fn start_keys(&self) -> &'static [&'static str] {
        self.rules().starts().start_keys()
    }

    fn move_name(&self, action: Action) -> String {
        self.rules().move_name(action)
    }

    fn setting_for(&self, position: &str) -> Option<(&'static str, String)> {
        self.rules().starts().setting_for(position)
    }

    fn observed_position(&self, observation: &[bool]) -> Option<String> {
        self.rules().observed_position(observation)
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        self.rules().symmetries()
    }

    fn opening_rule(&self) -> OpeningRule {
        self.rules().starts().opening_rule()
    }

    fn has_solver(&self) -> bool {
        !has_chance(self.rules()) && self.rules().solver().is_some()
    }

    fn env(&self, reward: Reward) -> Box<dyn DynState> {
        Box::new(TypedState::new(self.clone(), reward))
    }

    fn entrant(&self, spec: &str, clocked: bool) -> Result<DynEntrant> {
        let mut catalog = self.catalog().clone();
        if clocked {
            catalog.expect_clock();
        }
        let entrant = catalog.entrant(spec)?;
        Ok(DynEntrant {
            spec: entrant.spec().into(),
            name: entrant.name().into(),
            deterministic: entrant.is_deterministic(),
            own_chance: Spec::parse("player", entrant.spec())?.switch("deterministic")? == Some(false),
            settings: entrant.settings().into(),
            player: Arc::new(move || Box::new(Typed(entrant.player()))),
        })
    }

    fn guide(&self, source: ValueSource<'_>) -> Result<Box<dyn DynGuide>> {
        let afterstates = !matches!(source, ValueSource::Model(model) if !model.info().plan.afterstates);
        Ok(Box::new(Typed(adapted(self.rules(), self.typed_guide(source)?, afterstates, Asked::Afterstates))))
    }

    fn solver(&self) -> Box<dyn DynSolver> {
        let (game, mut solver) = (self.rules(), best_solver(self.rules()));
        if self.has_solver()
            && let Ok(guide) = Model::open(game, "learned").and_then(|model| model.guide(game))
        {
            solver.order_by(guide);
        }
        Box::new(Typed(solver))
    }

    fn with_models(&self, models: Vec<(String, Model)>) -> Arc<dyn DynGame> {
        let mut catalog = self.catalog().clone();
        models.into_iter().for_each(|(name, model)| catalog.add_model(&name, model));
        Self::erase(catalog)
    }

    fn open_model(&self, reference: &str) -> Result<Model> {
        Model::open(self.rules(), reference)
    }

    fn export_source(&self, model: &Model) -> Result<ExportSource> {
        ExportSource::new(self.rules(), model)
    }

    fn features(&self, model: &Model) -> Result<Option<FeatureReader>> {
        let patterns = match model.body() {
            Body::Sparse(weights) => model.encoder(self.rules(), weights)?.patterns,
            Body::Resnet(_) => None,
        };
        Ok(patterns.map(|mut patterns| -> FeatureReader {
            Box::new(move |state| Features::new(&mut *patterns, TypedState::<G>::of(state).state(), &state.moves()))
        }))
    }

    fn self_play(&self, config: &Config, starts: &[String]) -> Result<Arc<dyn SelfPlay>> {
        crate::train::self_play(self.catalog(), config, starts)
    }

    fn fit_probcut(&self, source: ValueSource<'_>, nodes: u64, stop: &Stop) -> Result<ProbCut> {
        let guidance = match source {
            ValueSource::Model(_) => Guidance::whole(self.typed_guide(source)?),
            ValueSource::Heuristic(_) => Guidance::apart(Some(self.typed_guide(source)?), None),
        };
        if const { may_have_players::<G>(2) && !G::ALWAYS_HAS_CHANCE } {
            fit_probcut(self.rules(), guidance, &Budget::nodes(nodes), stop)
        } else {
            Ok(ProbCut::default())
        }
    }

    fn winning_share(&self, player: &str, most: usize, seed: u64, stop: &Stop) -> Result<Option<f64>> {
        let (game, mut meter) = (self.rules(), Meter::new(&Budget::default(), stop));
        if has_chance(game) {
            return Ok(None);
        }
        let (mut winnable, mut solver) = (game.starts().all_positions().unwrap_or_default(), best_solver(game));
        winnable.retain(|state| {
            solver.solve(state, &mut |nodes| meter.spend(nodes)).is_some_and(|solution| solution.margin > 0)
        });
        Random::derived(seed, Stream::Progress, u64::MAX).shuffle(&mut winnable);
        winnable.truncate(most);
        if winnable.is_empty() {
            return Ok(None);
        }
        let (mut player, mut random, mut won) = (self.catalog().entrant(player)?.player(), Random::new(0), 0);
        for state in &winnable {
            let action = player.choose(&Turn::new(state, stop), &mut random)?.action;
            won +=
                usize::from(solve_move(game, &mut *solver, state, action, &mut meter).ok_or(Error::Interrupted)? > 0);
        }
        Ok(Some(won as f64 / winnable.len() as f64))
    }

    fn measure(&self, workload: &Workload, time: Duration, stop: &Stop) -> Result<Tally> {
        super::workloads::run(self.catalog(), workload, time, stop)
    }
}

/// A player, guide or solver that is given positions without their type.
struct Typed<T: ?Sized>(Box<T>);

impl<G: Game> DynPlayer for Typed<dyn Player<G>> {
    fn new_game(&mut self) -> Result<()> {
        self.0.new_game()
    }

    fn choose(
        &mut self,
        state: &dyn DynState,
        turn: TurnOptions,
        random: &mut Random,
        stop: &Stop,
    ) -> Result<Decision> {
        state.check_turn()?;
        let (own, TurnOptions { clock, explain, memory }) = (TypedState::<G>::of(state), turn);
        let (start, history) = (&own.start, state.history());
        self.0.choose(&Turn { state: own.state(), start, history, clock, explain, memory, stop }, random)
    }
}

impl<G: Game> DynGuide for Typed<dyn Guide<G>> {
    fn unit(&self) -> Unit {
        self.0.unit()
    }

    fn evaluate(&mut self, state: &dyn DynState, moves: &[Action], logits: &mut Vec<f32>) -> Result<Value> {
        let mut batch = [Query::new(TypedState::<G>::of(state).state(), moves, logits)];
        self.0.evaluate(&mut batch).map(|()| batch[0].value)
    }
}

impl<G: Game> DynSolver for Typed<dyn Solver<G>> {
    fn forget(&mut self) {
        self.0.forget();
    }

    fn solve(&mut self, state: &dyn DynState, nodes: u64, stop: &Stop) -> Option<Solution> {
        let mut meter = Meter::new(&Budget::nodes(nodes), stop);
        self.0.solve(TypedState::<G>::of(state).state(), &mut |nodes| meter.spend(nodes))
    }
}
