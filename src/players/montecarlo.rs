//! `montecarlo`: the move whose playouts go best, with no tree.

use super::guides::{self, PRIORS, Sources};
use super::kind::AboutPlayer;
use super::reader::{MOST_SIMS, SpecReader};
use super::timing::Pace;
use super::{Decision, MoveReport, Player, Turn};
use crate::Result;
use crate::game::{Action, Game, Random, Unit, Value};
use crate::search::{Budget, Deadline, Guidance, Meter, Playouts, outcome, points_so_far, softmax};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "montecarlo",
    keys: &["playouts", "sims", "nodes", "time", "priors", "model", "radius"],
    settings: &[],
    seats: &[1, 2],
};

const PLAYOUTS: u64 = 200;

pub(super) struct Config {
    sources: Sources,
    pace: Pace,
    each: Option<u64>,
    radius: usize,
}

pub(super) fn read(reader: &mut SpecReader) -> Result<Config> {
    if reader.typed.text("playouts").and(reader.typed.text("sims")).is_some() {
        return Err(reader.typed.error("both `playouts` and `sims`", "keep one"));
    }
    let each = reader.optional("playouts", 1..=MOST_SIMS)?;
    let pace = reader.pace(Budget::default())?;
    if each.is_none() && !pace.given && !reader.is_timed(&pace) {
        reader.show("playouts", PLAYOUTS);
    }
    let sources = guides::read(reader, None, Some(PRIORS))?;
    let radius = reader.radius(if sources.priors.is_some() { 2 } else { 0 })?;
    Ok(Config { sources, pace, each, radius })
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        let Self { ref sources, pace, each, radius } = *self;
        MonteCarlo {
            game: game.clone(),
            guidance: sources.guidance(game),
            playouts: Playouts::new(radius),
            pace,
            each,
            radius,
        }
    }
}

struct MonteCarlo<G: Game> {
    game: G,
    guidance: Guidance<G>,
    playouts: Playouts,
    pace: Pace,
    /// The playouts after each move, if the spec says.
    each: Option<u64>,
    radius: usize,
}

/// A move's playouts so far.
struct MoveStats {
    action: Action,
    prior: f32,
    playouts: u64,
    total: f64,
}

impl<G: Game> Player<G> for MonteCarlo<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, random: &mut Random) -> Result<Decision> {
        let (game, budget) = (&self.game, self.pace.for_turn(&self.game, turn, self.radius));
        self.playouts.deadline = Deadline::after(budget.time);
        let mut meter = Meter::new(&budget, turn.stop);
        let mover = game.to_move(turn.state).expect("the position is unfinished");
        let (mut moves, mut logits) = (Vec::new(), Vec::new());
        game.nearby_moves(turn.state, self.radius, &mut moves);
        self.guidance.logits(turn.state, &moves, &mut logits);
        let mut candidates = likeliest_first(&moves, &mut logits, random);
        let each = self.each.or((budget == Budget::default()).then_some(PLAYOUTS));
        let sims = each.map(|each| each * moves.len() as u64).or(budget.sims).unwrap_or(u64::MAX);
        for (index, _) in (0..candidates.len()).cycle().zip(0..sims) {
            let (stats, mut state) = (&mut candidates[index], turn.state.clone());
            game.play(&mut state, stats.action);
            let plies = 1 + self.playouts.run(game, &mut self.guidance, &mut state, random);
            self.guidance.check()?;
            let finished = game.to_move(&state).is_none();
            if finished {
                stats.playouts += 1;
                stats.total += f64::from(outcome(game, &state, mover));
            }
            if !meter.spend(plies) || !finished {
                break;
            }
        }
        turn.stop.check()?;
        let unit = Some(if game.players() == 1 { Unit::Points } else { Unit::Result });
        Ok(Decision {
            nodes: meter.nodes(),
            unit,
            ..decide(&candidates, points_so_far(game, turn.state), turn.explain)
        })
    }
}

/// This order decides who gets the odd playouts, and breaks ties.
fn likeliest_first(moves: &[Action], logits: &mut [f32], random: &mut Random) -> Vec<MoveStats> {
    softmax(logits);
    let stats = |(&action, &prior): (&Action, &f32)| MoveStats { action, prior, playouts: 0, total: 0.0 };
    let mut candidates: Vec<MoveStats> = moves.iter().zip(&*logits).map(stats).collect();
    random.shuffle(&mut candidates);
    candidates.sort_by(|a, b| b.prior.total_cmp(&a.prior));
    candidates
}

fn decide(candidates: &[MoveStats], points_so_far: f32, explain: bool) -> Decision {
    let report = |stats: &MoveStats| MoveReport {
        action: stats.action,
        value: (stats.playouts > 0).then(|| Value((stats.total / stats.playouts as f64) as f32 - points_so_far)),
        prior: Some(stats.prior),
        visits: Some(stats.playouts),
        ..MoveReport::default()
    };
    let mut moves: Vec<MoveReport> = candidates.iter().map(report).collect();
    moves.sort_by(MoveReport::by_value);
    let (best, playouts) = (moves[0], candidates.iter().map(|stats| stats.playouts).sum());
    let moves = if explain { moves } else { Vec::new() };
    Decision { value: best.value, depth: 1, playouts, moves, ..Decision::unexplained(best.action, explain) }
}
