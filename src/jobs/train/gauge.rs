//! Measuring a model's strength while it trains. Nothing here feeds back into training.

use crate::arena::{Book, Contest, OpeningSource, Terms, quick_match};
use crate::game::{Game, Random, Stream};
use crate::model::Model;
use crate::players::{Catalog, Turn};
use crate::search::best_solver;
use crate::train::Config;
use crate::train::metrics::{Score, ScoreKind};
use crate::{Error, Result, Stop};

/// What a config's player specs call the model being trained.
pub(super) const MODEL: &str = "MODEL";
/// While training runs, the share of winning moves is taken over at most this many positions.
const SAMPLED_POSITIONS: usize = 20_000;

/// What the training job needs of a game.
pub(crate) trait Gauge {
    /// Checks that these players can meet, with `model` as [`MODEL`].
    fn check(&self, model: &Model, players: &[String], games: u64) -> Result<()>;

    /// The config's progress match, and the share of winning moves where a game can tell it. At
    /// the `last` measurement that share is over every position.
    fn measure(&self, model: &Model, last: bool, stop: &Stop) -> Result<Vec<Score>>;
}

pub(super) struct GameGauge<G: Game> {
    catalog: Catalog<G>,
    players: Vec<String>,
    terms: Terms,
    book: Book,
    /// The positions that the mover can win, if the game can list them.
    winnable: Vec<G::State>,
}

impl<G: Game> GameGauge<G> {
    pub fn new(catalog: &Catalog<G>, config: &Config, stop: &Stop) -> Result<Self> {
        let game = catalog.game();
        let mut winnable = game.all_positions().unwrap_or_default();
        let mut solver = best_solver(game);
        winnable.retain(|state| {
            solver.solve(state, &mut |_| !stop.is_raised()).is_some_and(|solution| solution.margin > 0)
        });
        Random::derived(config.seed, Stream::Progress, u64::MAX).shuffle(&mut winnable);
        let threads = if config.threads == 0 {
            std::thread::available_parallelism().map_or(1, usize::from)
        } else {
            config.threads
        };
        Ok(Self {
            catalog: catalog.clone(),
            players: config.progress.players.clone(),
            terms: Terms { gauntlet: true, ..Terms::new(config.progress.games, config.seed, threads) },
            book: Book::new(catalog, &OpeningSource::Default, config.seed, Stream::Progress, stop)?,
            winnable,
        })
    }

    fn catalog_with(&self, model: &Model) -> Catalog<G> {
        let mut catalog = self.catalog.clone();
        catalog.add_model(MODEL, model.clone());
        catalog
    }

    fn winning_share(&self, catalog: &Catalog<G>, positions: &[G::State], stop: &Stop) -> Result<Score> {
        let game = catalog.game();
        let mut player = catalog.entrant(&format!("alphabeta:depth=1,tt=off,eval={MODEL}"))?.player();
        let (mut solver, mut random, mut won) = (best_solver(game), Random::new(0), 0);
        for state in positions {
            let (Some(mover), mut next) = (game.to_move(state), state.clone()) else { continue };
            game.play(&mut next, player.choose(&Turn::new(state, stop), &mut random)?.action);
            let margin = match game.to_move(&next) {
                None => game.score(&next).margin(mover),
                Some(to_move) => {
                    let solution = solver.solve(&next, &mut |_| !stop.is_raised()).ok_or(Error::Interrupted)?;
                    crate::game::Score::favouring(to_move, solution.margin).margin(mover)
                }
            };
            won += usize::from(margin > 0);
        }
        Ok(Score {
            name: "winning moves".into(),
            kind: ScoreKind::Share,
            value: won as f64 / positions.len() as f64,
            ci: None,
        })
    }
}

impl<G: Game> Gauge for GameGauge<G> {
    fn check(&self, model: &Model, players: &[String], games: u64) -> Result<()> {
        if !(1..=1_000_000).contains(&games) {
            return Err(Error::input(format!("`games` is {games}; use a number from 1 to 1000000")));
        }
        if players.is_empty() {
            Ok(())
        } else {
            Contest::new(&self.catalog_with(model), players, self.terms.clone()).map(drop)
        }
    }

    fn measure(&self, model: &Model, last: bool, stop: &Stop) -> Result<Vec<Score>> {
        let (catalog, mut scores) = (self.catalog_with(model), Vec::new());
        if !self.winnable.is_empty() {
            let count = if last { self.winnable.len() } else { self.winnable.len().min(SAMPLED_POSITIONS) };
            scores.push(self.winning_share(&catalog, &self.winnable[..count], stop)?);
        }
        if !self.players.is_empty() {
            scores.extend(match_scores(&quick_match(&catalog, &self.players, &self.book, self.terms.clone(), stop)?));
        }
        Ok(scores)
    }
}

/// Each player's points in a one-player game, and else the first player's score against each other.
fn match_scores(evaluation: &crate::arena::Evaluation) -> Vec<Score> {
    let points = evaluation.players.iter().filter_map(|player| {
        let points = player.points.as_ref()?;
        Some(Score {
            name: player.name.clone(),
            kind: ScoreKind::Points,
            value: points.mean_score,
            ci: points.mean_score_ci,
        })
    });
    let standings = evaluation.pairings.iter().filter_map(|pairing| {
        let (standing, name) = (pairing.standing.as_ref()?, evaluation.players[pairing.opponent].name.clone());
        Some(Score { name, kind: ScoreKind::Score, value: standing.score, ci: Some(standing.score_ci) })
    });
    points.chain(standings).collect()
}
