//! Measuring a model's strength while it trains. Nothing here changes what is learned.

use std::sync::Arc;

use crate::arena::{Book, Contest, Evaluation, MatchSettings, OpeningSource, TestPositions, quick_match};
use crate::dynamic::DynGame;
use crate::game::{Random, Stream};
use crate::jobs::eval::thread_count;
use crate::model::Model;
use crate::players::MODEL_KEYS;
use crate::train::metrics::{Score, ScoreKind};
use crate::train::{Comparison, Config, Search, within};
use crate::{Result, Spec, Stop};

/// What a config's player specs call the model being trained.
pub(super) const MODEL: &str = "MODEL";
const EARLIER: &str = "EARLIER";
/// While training runs, the share of winning moves is taken over at most this many positions.
const SAMPLED_POSITIONS: usize = 20_000;
/// A game with a solver is measured on at most this many positions, this many plies from the end.
const MOST_SOLVED: u64 = 1000;
pub(super) const SOLVED_PLIES: usize = 10;
/// A duel in self-play's search takes at most this many simulations a move, since it is outside the budget.
const MOST_DUEL_SIMS: u32 = 32;
/// The names of the two shares among a run's scores.
pub(super) const WINNING_MOVES: &str = "winning moves";
const BEST_MOVES: &str = "best moves";

/// The config's progress match, and matches between two models.
pub(super) struct Measurer {
    pub game: Arc<dyn DynGame>,
    config: Config,
    threads: usize,
    /// Whether the config's evaluation is played.
    evaluates: bool,
    book: Book,
    /// Two models are compared from the game's usual openings, since a config's own may be too few to tell them apart.
    duel_book: Book,
    solved: Option<TestPositions>,
}

/// Which of the config's matches gives the player and the number of games for a comparison of two models.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    Progress,
    Final,
}

impl Measurer {
    /// Checks both of the config's matches, with `model` as [`MODEL`].
    pub fn new(game: Arc<dyn DynGame>, config: &Config, model: &Model, evaluates: bool, stop: &Stop) -> Result<Self> {
        let (threads, with_model) =
            (thread_count(Some(config.threads))?, game.with_models(vec![(MODEL.into(), model.clone())]));
        let usual = OpeningSource::default_for(&config.game);
        let book = |source: &OpeningSource| Book::new(&*game, source, config.seed, Stream::Progress, stop);
        let checked = |Comparison { players, games, openings, .. }: &Comparison| {
            within("games", *games, 1..=1_000_000)?;
            if !players.is_empty() {
                Contest::new(&*with_model, players, MatchSettings::new(*games, config.seed, threads))?;
            }
            book(&openings.as_deref().map_or(Ok(usual.clone()), OpeningSource::parse)?)
        };
        let progress_book = checked(&config.progress).map_err(|error| error.at("[progress]"))?;
        let duel_book = checked(&config.evaluation).map_err(|error| error.at("[evaluation]"))?;
        let duel_book = if config.evaluation.openings.is_some() { book(&usual)? } else { duel_book };
        let solved = (game.has_solver() && !config.progress.players.is_empty()).then(|| {
            let (count, random) =
                (config.progress.games.min(MOST_SOLVED), Random::derived(config.seed, Stream::Progress, u64::MAX));
            TestPositions::drawn(&*game, count as usize, SOLVED_PLIES, random, stop).ok()
        });
        Ok(Self {
            config: config.clone(),
            threads,
            evaluates,
            book: progress_book,
            duel_book,
            solved: solved.flatten(),
            game,
        })
    }

    fn game_with(&self, model: &Model) -> Arc<dyn DynGame> {
        self.game.with_models(vec![(MODEL.into(), model.clone())])
    }

    fn terms(&self, games: u64) -> MatchSettings {
        MatchSettings { gauntlet: true, ..MatchSettings::new(games, self.config.seed, self.threads) }
    }

    /// The player and the games of a duel. A config whose matches have no [`MODEL`] gets a search like self-play's.
    fn duel_terms(&self, effort: Effort) -> Result<(Spec, u64)> {
        let Config { progress, evaluation, selfplay, .. } = &self.config;
        let order =
            if effort == Effort::Final && self.evaluates { [evaluation, progress] } else { [progress, evaluation] };
        for Comparison { players, games, .. } in order {
            let first = players.first().map(|player| Spec::parse("player", player)).transpose()?;
            if let Some(player) = first.filter(|player| !model_keys(player).is_empty()) {
                return Ok((player, if effort == Effort::Final { *games } else { progress.games }));
            }
        }
        let player = match selfplay.search {
            Search::AlphaBeta => format!("alphabeta:depth=2,eval={MODEL}"),
            Search::Expectimax => format!("expectimax:depth=1,eval={MODEL}"),
            Search::Beam => format!("beam:width=1,eval={MODEL}"),
            Search::Gumbel => format!("mcts:sims={},model={MODEL}", selfplay.sims.min(MOST_DUEL_SIMS)),
        };
        Ok((Spec::parse("player", &player)?, progress.games))
    }

    /// A match of `model` against `earlier`, both in the same search.
    pub fn duel(&self, model: &Model, earlier: &Model, effort: Effort, stop: &Stop) -> Result<Evaluation> {
        let (player, games) = self.duel_terms(effort)?;
        let players = [(MODEL, "new"), (EARLIER, "earlier")].map(|(model, name)| {
            let mut player = player.clone();
            model_keys(&player).into_iter().for_each(|key| player.set(key, model));
            player.set("name", name);
            player.to_string()
        });
        let game = self.game_with(model).with_models(vec![(EARLIER.into(), earlier.clone())]);
        quick_match(&*game, &players, &self.duel_book, self.terms(games), stop)
    }

    /// The Elo of `model` above `earlier`, with its interval. `None` unless there is a progress match between
    /// two players.
    pub fn elo_gain(&self, model: &Model, earlier: &Model, stop: &Stop) -> Result<Option<(f64, [f64; 2])>> {
        if self.config.progress.players.is_empty() || self.game.facts().seats != 2 {
            return Ok(None);
        }
        let found = self.duel(model, earlier, Effort::Progress, stop)?;
        let standing = found.pairings.first().and_then(|pairing| pairing.standing.as_ref());
        Ok(standing.map(|standing| (standing.elo, standing.elo_ci)))
    }

    /// The progress match, and the share of right moves where a game can tell it. If it lists its
    /// positions, the `last` measurement is over all of them.
    pub fn measure(&self, model: &Model, last: bool, stop: &Stop) -> Result<Vec<Score>> {
        let (game, most) = (self.game_with(model), if last { usize::MAX } else { SAMPLED_POSITIONS });
        let one_ply = format!("alphabeta:depth=1,tt=off,eval={MODEL}");
        let share = game.winning_share(&one_ply, most, self.config.seed, stop)?;
        let mut scores = Vec::from_iter(share.map(|value| Score {
            name: WINNING_MOVES.into(),
            kind: ScoreKind::Share,
            value,
            ci: None,
        }));
        if !self.config.progress.players.is_empty() {
            scores.extend(match_scores(&quick_match(
                game.as_ref(),
                &self.config.progress.players,
                &self.book,
                self.terms(self.config.progress.games),
                stop,
            )?));
        }
        if let Some(solved) = self.solved.as_ref().filter(|_| share.is_none() && game.facts().seats == 2) {
            let found = solved.measure(game.as_ref(), &one_ply, self.config.seed, self.threads, &mut |_| {}, stop)?;
            let (value, ci) = (found.right_move, Some(found.right_move_ci));
            scores.push(Score { name: BEST_MOVES.into(), kind: ScoreKind::Share, value, ci });
        }
        Ok(scores)
    }
}

/// The keys of a player's spec that name [`MODEL`].
pub(super) fn model_keys(player: &Spec) -> Vec<&'static str> {
    MODEL_KEYS
        .into_iter()
        .filter(|key| player.text(key).is_some_and(|value| value.eq_ignore_ascii_case(MODEL)))
        .collect()
}

/// Each player's points in a one-player game, and else the first player's score against each other.
fn match_scores(evaluation: &Evaluation) -> Vec<Score> {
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
