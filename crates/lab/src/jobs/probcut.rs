//! Fitting ProbCut to a model or to a hand-written evaluation.

use std::path::Path;
use std::sync::Arc;

use super::Games;
use crate::dynamic::DynGame;
use crate::dynamic::ValueSource;
use crate::model::{MODEL_FILE, Model, ProbCut};
use crate::store::OutFile;
use crate::{Error, Result, Stop};

/// The nodes of a full fit.
pub(crate) const NODES: u64 = 20_000_000;

/// `model` with its fit, at the end of training. That takes one node for each of the run's own `positions`,
/// and so a small share of the time. If that is too few, or the game has one player, there is no fit.
pub(super) fn after_training(game: &dyn DynGame, mut model: Model, positions: u64, stop: &Stop) -> Result<Model> {
    let fit = fit(game, ValueSource::Model(&model), positions.min(NODES), stop)?;
    model.probcut = fit.filter(|fit| !fit.stages.is_empty()).map(Arc::new);
    Ok(model)
}

/// Fits a hand-written evaluation of `game`, or a model, and stores a model's fit in its file or in `out`.
pub(crate) fn probcut(
    games: &Games,
    (name, game): (&str, Option<&str>),
    nodes: u64,
    out: Option<&Path>,
    force: bool,
    stop: &Stop,
) -> Result<ProbCut> {
    let one_player =
        || Error::input("ProbCut is part of alpha-beta, which needs a game for two players with no chance");
    let opened = game.map(|game| games.open(game)).transpose()?;
    if let Some(game) = opened.filter(|game| game.facts().heuristics.iter().any(|known| **known == *name)) {
        if out.is_some() {
            return Err(Error::input("a hand-written evaluation has no file; leave out --out"));
        }
        return fit(&*game, ValueSource::Heuristic(name), nodes, stop)?.ok_or_else(one_player);
    }
    let opened = super::open_model(games, name, game)?;
    let own = if Path::new(name).is_dir() { Path::new(name).join(MODEL_FILE) } else { name.into() };
    let Some(path) = out.or(Some(&*own).filter(|own| own.is_file() && !name.eq_ignore_ascii_case("learned"))) else {
        return Err(Error::input(format!("`{name}` is no file to store the fit in; give --out a name for a copy")));
    };
    let file = OutFile::claim(path, force || out.is_none())?;
    // Read again under the claim, since a run may have saved a newer model before it.
    let bytes = if name.eq_ignore_ascii_case("learned") { opened.to_bytes() } else { Model::read_file(name) }?;
    let model = Model::from_bytes(&bytes)?;
    let fit = fit(&*super::models::game_for(games, &model, game)?, ValueSource::Model(&model), nodes, stop)?;
    let fit = fit.ok_or_else(one_player)?;
    if fit.stages.is_empty() {
        return Err(Error::input(
            "the model's shallow searches predict too little of its deep ones; train it longer, or give more --nodes",
        ));
    }
    file.write(&fit.added_to(&bytes)?).map(|()| fit)
}

/// `None` for a game that alpha-beta cannot play.
fn fit(game: &dyn DynGame, source: ValueSource, nodes: u64, stop: &Stop) -> Result<Option<ProbCut>> {
    (game.facts().seats == 2 && !game.facts().chance).then(|| game.fit_probcut(source, nodes, stop)).transpose()
}
