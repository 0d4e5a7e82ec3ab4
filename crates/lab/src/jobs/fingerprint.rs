//! Counts and hashes that depend on how players search and how models learn, and on nothing else.

use safetensors::SafeTensors;
use serde::Serialize;

use super::{Games, Setup, analyze, replay};
use crate::{Error, Result, Spec, Stop, configs};

/// Each player plays this many plies against itself, which reaches Othello's endgame solver.
const PLIES: usize = 56;
const TRAINING_GAMES: u64 = 600;

/// One number of the fingerprint.
#[derive(Serialize)]
pub(crate) struct Mark {
    pub game: String,
    /// A player's spec, or a config's name.
    pub of: String,
    /// `nodes`, or `weights` for their CRC-32.
    pub name: &'static str,
    pub value: u64,
}

/// The marks of each game. A player or a model that a game lacks leaves none.
pub(crate) fn fingerprint(games: &Games, specs: &[String], stop: &Stop) -> Result<Vec<Mark>> {
    let mut marks = Vec::new();
    for spec in specs {
        let game = games.open(spec)?;
        let searches: &[_] = match game.facts().seats {
            _ if game.facts().chance => &["expectimax:depth=2"],
            1 => &["beam:width=4"],
            _ => &["alphabeta:depth=3", "alphabeta:nodes=20000"],
        };
        let guided = |eval| searches.iter().map(move |search| format!("{search},eval={eval}"));
        let players = ["learned", "handcrafted"].into_iter().flat_map(guided);
        for of in players.chain(["mcts:sims=200".into(), "mcts:sims=200,model=learned".into()]) {
            if game.entrant(&of, false).is_ok() {
                marks.push(Mark { game: spec.clone(), name: "nodes", value: nodes(games, spec, &of, stop)?, of });
            }
        }
        let name = Spec::parse("game", &game.spec())?.name().to_owned();
        let nnue =
            Some(format!("{name}-nnue")).filter(|nnue| configs::built_in("").iter().any(|(name, _)| name == nnue));
        for of in [name].into_iter().chain(nnue) {
            marks.push(Mark { game: spec.clone(), name: "weights", value: weights(games, spec, &of, stop)?, of });
        }
    }
    Ok(marks)
}

fn nodes(games: &Games, spec: &str, player: &str, stop: &Stop) -> Result<u64> {
    let (mut setup, mut nodes) = ([Setup::new(spec)], 0);
    for _ in 0..PLIES {
        if replay(games, &setup[0])?.over {
            break;
        }
        let analysis = analyze(games, &setup, player, &mut |_| {}, stop)?.remove(0);
        setup[0].moves += &format!(" {}", analysis.best);
        nodes += analysis.nodes;
    }
    Ok(nodes)
}

fn weights(games: &Games, spec: &str, config: &str, stop: &Stop) -> Result<u64> {
    let set = vec![format!("game={spec}"), format!("budget.games={TRAINING_GAMES}")];
    let mut trainer = super::train::learn_only(games, config, set, stop)?;
    while !trainer.is_done() {
        trainer.round(stop)?;
    }
    let file = trainer.model()?.to_bytes()?;
    // The header holds the time that training took, so only the tensors after it count.
    let (header, _) = SafeTensors::read_metadata(&file).map_err(|error| Error::failed(error.to_string()))?;
    Ok(crc32fast::hash(&file[size_of::<u64>() + header..]).into())
}
