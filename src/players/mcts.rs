//! `mcts`: UCT with random playouts, or PUCT when a prior or a value guides it.

use super::guides::{self, PRIORS, Sources, VALUE};
use super::kind::AboutPlayer;
use super::reader::SpecReader;
use super::timing::Pace;
use super::{Decision, MoveReport, Player, Turn};
use crate::Result;
use crate::game::{Action, Game, Random, Unit, Value};
use crate::input::Setting;
use crate::search::{Budget, Mcts, ROOT, Selection, Tree, TreeSettings, points_so_far};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "mcts",
    keys: &["sims", "nodes", "time", "value", "eval", "priors", "model", "c", "radius", "tree", "batch", "threads"],
    settings: &[&["fpu"]],
    seats: &[1, 2],
};

const LARGEST_TREE: usize = 100_000_000;
const LARGEST_BATCH: usize = 4096;

/// The default `c`.
fn exploration(selection: Selection, players: usize) -> f32 {
    match (selection, players) {
        (Selection::Uct, 1) => 0.2,
        (Selection::Uct, _) => 1.0,
        (Selection::Puct, _) => 1.5,
    }
}

pub(super) struct Config {
    sources: Sources,
    pace: Pace,
    tree: TreeSettings,
    batch: usize,
    threads: usize,
}

pub(super) fn read(reader: &mut SpecReader) -> Result<Config> {
    let pace = reader.pace(Budget { sims: Some(800), ..Budget::default() })?;
    let value = VALUE.or_spelled("eval", reader)?;
    let sources = guides::read(reader, Some(value), Some(PRIORS))?;
    let guided = sources.value.is_some() || sources.priors.is_some();
    let selection = if guided { Selection::Puct } else { Selection::Uct };
    let default = TreeSettings::default();
    let c = exploration(selection, reader.game.players);
    let exploration = reader.number("c", 0.0..=1000.0, c)?;
    reader
        .offer(Setting::new("c", "Exploration, for outcomes from −1 to 1", 0.0..=exploration.max(8.0), c), exploration);
    let fpu = Setting::new(
        "fpu",
        "How much worse than its parent PUCT takes an untried move to be",
        0.0..=2.0,
        default.first_play_reduction,
    );
    let tree = TreeSettings {
        selection,
        exploration,
        first_play_reduction: reader.setting(fpu, guided)?,
        radius: reader.radius(if guided { 2 } else { 0 })?,
        cap: reader.number("tree", 1..=LARGEST_TREE, default.cap)?,
    };
    let batch = reader.optional("batch", 1..=LARGEST_BATCH)?.unwrap_or(1);
    if batch > 1 && sources.value.is_none() {
        return Err(reader.typed.error("`batch` gathers leaves for a value", "add `model` or `value`, or drop it"));
    }
    Ok(Config { sources, pace, tree, batch, threads: reader.threads()? })
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        let mut search = Mcts::new(game.clone(), self.sources.guidance(game), self.tree).with_batch(self.batch);
        search.helpers = (1..self.threads).map(|_| self.sources.guidance(game)).collect();
        MctsPlayer { game: game.clone(), search, pace: self.pace, radius: self.tree.radius }
    }
}

struct MctsPlayer<G: Game> {
    game: G,
    search: Mcts<G>,
    pace: Pace,
    radius: usize,
}

impl<G: Game> Player<G> for MctsPlayer<G> {
    fn new_game(&mut self) -> Result<()> {
        self.search.forget();
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_, G>, random: &mut Random) -> Result<Decision> {
        let budget = self.pace.for_turn(&self.game, turn, self.radius);
        self.search.limit_memory(turn.memory.unwrap_or(usize::MAX));
        let choice = self.search.search(turn.state, &budget, turn.stop, random)?;
        turn.stop.check()?;
        // The tree proves results. That gives the margin only in a draw, or where all wins are alike.
        let is_margin = |value: f32| match value {
            _ if self.game.players() == 1 => true,
            0.0 => self.radius == 0,
            _ => self.game.largest_margin() == 1 && self.radius != 1,
        };
        let mut decision = Decision {
            value: Some(Value(choice.value)),
            exact: choice.proved && is_margin(choice.value),
            unit: Some(if self.game.players() == 1 { Unit::Points } else { Unit::Result }),
            depth: choice.depth,
            nodes: choice.nodes,
            playouts: choice.sims,
            ..Decision::new(choice.action)
        };
        if turn.explain {
            explain(self.search.tree(), self.search.record(), points_so_far(&self.game, turn.state), &mut decision);
            // The line ends where the dice take over.
            decision.pv = decision.pv.iter().copied().take_while(|&id| usize::from(id) < self.game.actions()).collect();
            decision
                .moves
                .iter_mut()
                .for_each(|report| report.exact &= report.value.is_some_and(|value| is_margin(value.0)));
        }
        Ok(decision)
    }
}

fn explain(tree: &Tree, record: Option<&[Action]>, points_so_far: f32, decision: &mut Decision) {
    let mut ranking = tree.ranking(ROOT);
    ranking.sort_by_key(|&child| tree.node(child).action != decision.action);
    let listed: Vec<(Action, Option<f32>)> = tree.listed(ROOT).collect();
    let tried = ranking.iter().map(|&child| {
        let (node, prior) = (tree.node(child), listed[child - tree.children(ROOT).start].1);
        MoveReport {
            action: node.action,
            value: Some(Value(node.mean - points_so_far)),
            prior,
            visits: Some(node.visits.into()),
            exact: node.proved,
            decided: false,
        }
    });
    let untried = listed[ranking.len()..].iter();
    let untried =
        untried.map(|&(action, prior)| MoveReport { action, prior, visits: Some(0), ..MoveReport::default() });
    decision.moves = tried.chain(untried).collect();
    let chosen = ranking.first().copied().filter(|&child| tree.node(child).action == decision.action);
    let line = std::iter::successors(chosen, |&index| tree.ranking(index).first().copied());
    decision.pv = match record.filter(|record| record[0] == decision.action) {
        Some(record) => record.to_vec(),
        None => line.map(|index| tree.node(index).action).collect(),
    };
}
