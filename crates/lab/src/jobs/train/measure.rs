//! Measuring a model's strength while it trains. Nothing here feeds back into training.

use std::sync::Arc;

use crate::arena::{Book, Contest, MatchSettings, OpeningSource, TestPositions, quick_match};
use crate::dynamic::DynGame;
use crate::game::{Random, Stream};
use crate::jobs::eval::thread_count;
use crate::model::Model;
use crate::players::MODEL_KEYS;
use crate::train::Config;
use crate::train::metrics::{Score, ScoreKind};
use crate::{Error, Result, Spec, Stop};

/// What a config's player specs call the model being trained.
pub(super) const MODEL: &str = "MODEL";
const EARLIER: &str = "EARLIER";
/// While training runs, the share of winning moves is taken over at most this many positions.
const SAMPLED_POSITIONS: usize = 20_000;
/// A game with a solver is measured on at most this many positions, this many plies from the end.
const MOST_SOLVED: u64 = 1000;
const SOLVED_PLIES: usize = 10;

/// The config's progress match.
pub(super) struct Measurer {
    game: Arc<dyn DynGame>,
    players: Vec<String>,
    terms: MatchSettings,
    book: Book,
    solved: Option<TestPositions>,
    seed: u64,
}

impl Measurer {
    pub fn new(game: Arc<dyn DynGame>, config: &Config, stop: &Stop) -> Result<Self> {
        let (arena, threads) = (game.as_ref(), thread_count(Some(config.threads))?);
        let solved = (arena.has_solver() && !config.progress.players.is_empty()).then(|| {
            let (count, random) =
                (config.progress.games.min(MOST_SOLVED), Random::derived(config.seed, Stream::Progress, u64::MAX));
            TestPositions::drawn(arena, count as usize, SOLVED_PLIES, random, stop).ok()
        });
        Ok(Self {
            players: config.progress.players.clone(),
            terms: MatchSettings { gauntlet: true, ..MatchSettings::new(config.progress.games, config.seed, threads) },
            book: Book::new(arena, &OpeningSource::default_for(&config.game), config.seed, Stream::Progress, stop)?,
            solved: solved.flatten(),
            seed: config.seed,
            game,
        })
    }

    fn game_with(&self, model: &Model) -> Arc<dyn DynGame> {
        self.game.with_models(vec![(MODEL.into(), model.clone())])
    }

    /// Checks that these players can meet, with `model` as [`MODEL`].
    pub fn check(&self, model: &Model, players: &[String], games: u64) -> Result<()> {
        if !(1..=1_000_000).contains(&games) {
            return Err(Error::input(format!("`games` is {games}; use a number from 1 to 1000000")));
        }
        if players.is_empty() {
            Ok(())
        } else {
            Contest::new(self.game_with(model).as_ref(), players, self.terms.clone()).map(drop)
        }
    }

    /// The Elo of `model` above `earlier`, with its interval, both in the progress match's first
    /// player. `None` if there is no such match between two players.
    pub fn compare(&self, model: &Model, earlier: &Model, stop: &Stop) -> Result<Option<(f64, [f64; 2])>> {
        let Some(player) = self.players.first().filter(|_| self.game.facts().seats == 2) else {
            return Ok(None);
        };
        let mut opponent = Spec::parse("player", player)?;
        let keys: Vec<_> = MODEL_KEYS.into_iter().filter(|key| opponent.text(key) == Some(MODEL)).collect();
        if keys.is_empty() {
            return Ok(None);
        }
        keys.into_iter().chain(["name"]).for_each(|key| opponent.set(key, EARLIER));
        let game = self.game_with(model).with_models(vec![(EARLIER.into(), earlier.clone())]);
        let found =
            quick_match(game.as_ref(), &[player.clone(), opponent.to_string()], &self.book, self.terms.clone(), stop)?;
        Ok(found
            .pairings
            .first()
            .and_then(|pairing| pairing.standing.as_ref())
            .map(|standing| (standing.elo, standing.elo_ci)))
    }

    /// The progress match, and the share of right moves where a game can tell it. If it lists its
    /// positions, the `last` measurement is over all of them.
    pub fn measure(&self, model: &Model, last: bool, stop: &Stop) -> Result<Vec<Score>> {
        let (game, most) = (self.game_with(model), if last { usize::MAX } else { SAMPLED_POSITIONS });
        let one_ply = format!("alphabeta:depth=1,tt=off,eval={MODEL}");
        let share = game.winning_share(&one_ply, most, self.seed, stop)?;
        let mut scores = Vec::from_iter(share.map(|value| Score {
            name: "winning moves".into(),
            kind: ScoreKind::Share,
            value,
            ci: None,
        }));
        if !self.players.is_empty() {
            scores.extend(match_scores(&quick_match(
                game.as_ref(),
                &self.players,
                &self.book,
                self.terms.clone(),
                stop,
            )?));
        }
        if let Some(solved) = self.solved.as_ref().filter(|_| share.is_none() && game.facts().seats == 2) {
            let found = solved.measure(game.as_ref(), &one_ply, self.seed, self.terms.threads, &mut |_| {}, stop)?;
            let (value, ci) = (found.right_move, Some(found.right_move_ci));
            scores.push(Score { name: "best moves".into(), kind: ScoreKind::Share, value, ci });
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
