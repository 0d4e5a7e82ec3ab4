//! `plyground train`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::output::{self, compact, quote};
use super::progress::Progress;
use super::{Context, eval};
use crate::input::format_duration;
use crate::jobs::{Run, Score, ScoreKind, TrainProgress, TrainSettings, Training, train};
use crate::model::Cost;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(required_unless_present = "resume", help = format!(
        "A TOML file, a run's folder for its config, or a built-in config: {}",
        TrainSettings::built_in_names().join(", ")
    ))]
    config: Option<String>,
    /// The run folder, new or empty [default: a new one in runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed of the weights and of self-play
    #[arg(long, value_name = "N", conflicts_with = "seeds")]
    seed: Option<u64>,
    /// Threads to play and learn on [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Learn for this long on the clock, in place of the config's budget
    #[arg(long, value_name = "90s")]
    time: Option<String>,
    /// Change a setting, like budget.games=2000, game=gomoku:size=10 or game.size=10
    #[arg(long, value_name = "key=value")]
    set: Vec<String>,
    /// Go on with a run from its last checkpoint, with a longer budget if you give one
    #[arg(long)]
    resume: bool,
    /// Start from this model's weights: a file, a run folder, RUN@30s or `learned`
    #[arg(long, value_name = "MODEL")]
    from: Option<String>,
    /// Learn from the shards in this folder, in place of self-play
    #[arg(long, value_name = "DIR")]
    data: Option<String>,
    /// Leave out the final comparison with the hand-written players
    #[arg(long)]
    no_eval: bool,
    /// A sibling run for each seed
    #[arg(long, value_name = "1,2,3", value_delimiter = ',')]
    seeds: Vec<u64>,
    /// A sibling run for each value of a setting; repeat it for a grid
    #[arg(long, value_name = "key=v1,v2,…")]
    sweep: Vec<String>,
    /// Write each measurement to a TensorBoard event file in the run folder
    #[arg(long)]
    tensorboard: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let flags = [
        args.seed.map(|seed| format!("seed={seed}")),
        args.threads.map(|threads| format!("threads={threads}")),
        args.time.map(|time| format!("budget.time={}", toml::Value::from(time))),
        args.data.map(|path| format!("data.path={}", toml::Value::from(path))),
        args.from.map(|model| format!("from={}", toml::Value::from(model))),
    ];
    let settings = TrainSettings {
        config: args.config.unwrap_or_default(),
        resume: args.resume,
        set: args.set.into_iter().chain(flags.into_iter().flatten()).collect(),
        out: args.out,
        skip_evaluation: args.no_eval,
        seeds: args.seeds,
        sweep: None,
        sweeps: args.sweep,
        tensorboard: args.tensorboard,
    };
    context.catch_interrupts();
    let mut display = Display { progress: Progress::new(), phase: None };
    let training = train(&context.games, &settings, &mut |now| display.show(now), &context.stop);
    let Display { progress, phase } = display;
    drop(progress);
    if let (Err(Error::Interrupted), Some((folder, _))) = (&training, phase) {
        let how = match settings.seeds.is_empty() && settings.sweeps.is_empty() {
            true => format!("{} train --resume --out {}", context.program, quote(&folder.to_string_lossy())),
            false => "repeat the command with --resume".into(),
        };
        output::log(&format!("The model so far is in {}. To go on: {how}", folder.display()));
    }
    context.show(&training?, |training| describe(training, context))
}

struct Display {
    progress: Progress,
    /// The run on show, and whether it is being evaluated.
    phase: Option<(PathBuf, bool)>,
}

impl Display {
    fn show(&mut self, now: &TrainProgress) {
        let phase = Some((now.folder.clone(), now.evaluating.is_some()));
        if self.phase != phase {
            self.phase = phase;
            self.progress = Progress::new();
            now.notes.iter().filter(|_| now.evaluating.is_none()).for_each(|note| self.progress.log(note));
            let doing = if now.evaluating.is_some() { "Evaluating" } else { "Learning in" };
            self.progress.log(&format!("{doing} {}", now.folder.display()));
        }
        match now.evaluating {
            Some(done) => self.progress.update(done, "playing the hand-written players"),
            None => {
                let (count, what) = work(now.cost, now.held_out.is_some());
                let speed = count / now.cost.seconds.max(1e-9);
                let score = now.scores.first().map_or_else(String::new, |score| format!(", {}", word_score(score)));
                self.progress.update(now.done, &format!("{} {what}, {}/s{score}", compact(count), compact(speed)));
            }
        }
    }
}

/// How much has been learned from, and of what.
fn work(cost: Cost, is_from_data: bool) -> (f64, &'static str) {
    if is_from_data { (cost.positions as f64, "samples of the data") } else { (cost.games as f64, "games") }
}

fn word_score(score: &Score) -> String {
    match score.kind {
        ScoreKind::Score => format!("score {:.2} vs {}", score.value, score.name),
        ScoreKind::Points => format!("{:.0} points for {}", score.value, score.name),
        // Rounded down, so that 100% means all.
        ScoreKind::Share => format!("{:.2}% {}", (score.value * 1e4).floor() / 100.0, score.name),
    }
}

fn describe(training: &Training, Context { program, games, .. }: &Context) -> String {
    let mut text = format!("{}\n\n", eval::plain(&training.verdict));
    for run in &training.runs {
        text.extend(run.warnings.iter().map(|warning| format!("Warning, in {}: {warning}\n", run.folder.display())));
    }
    let [run @ Run { folder, game, .. }] = &training.runs[..] else {
        let (runs, report) = (training.runs.len(), training.report.display());
        return format!(
            "{text}{runs} runs are in {}.\nReport: {report}\n\n{}",
            training.folder.display(),
            eval::study(&training.study)
        );
    };
    text += &describe_run(run);
    text.extend(run.against_built_in.iter().chain(&run.trend).map(|sentence| format!("{sentence}\n")));
    if !run.warnings.is_empty() {
        return format!("{text}\nReport: {}\n", training.report.display());
    }
    let path = |path: &Path| quote(&path.to_string_lossy());
    let search = match games.open(game).as_ref().map(|game| game.facts()) {
        Ok(facts) if facts.chance => "expectimax",
        Ok(facts) if facts.seats == 1 => "beam",
        _ => "mcts",
    };
    let mut player = crate::Spec::new("player", search);
    player.set("model", folder.display());
    let longer = format_duration(Duration::from_secs((4.0 * run.cost.seconds).ceil() as u64));
    let go_on = format!(
        "\nTo go on for four times as long:\n  {program} train --resume --out {} --time {longer}\n",
        path(folder)
    );
    let go_on = if run.held_out.is_none() { &go_on } else { "" };
    let (run, game, player) = (path(folder), quote(game), quote(&player.to_string()));
    write!(
        text,
        "\nReport: {}\n\nTo play it:\n  {program} play --game {game} --player {player}\n{go_on}\n\
         Or try:\n  {program} inspect {run}\n  {program} analyze --game {game} --player {player}\n  \
         {program} eval --game {game} --player {player} --player {search} --games 100\n  \
         {program} export {run} --format npz --out {}\n",
        training.report.display(),
        path(&folder.join("weights.npz")),
    )
    .ok();
    text
}

fn describe_run(run: &Run) -> String {
    let (cost, (count, what)) = (run.cost, work(run.cost, run.held_out.is_some()));
    let mut text = format!(
        "{} {} from {} {what} in {:.1} s ({:.1} CPU-seconds), with seed {}.\n",
        if run.warnings.is_empty() { "Learned" } else { "Tried to learn" },
        run.game,
        compact(count),
        cost.seconds,
        cost.cpu_seconds,
        run.seed
    );
    if run.total_cpu_seconds > cost.cpu_seconds {
        text += &format!("With the model that it started from, that is {:.1} CPU-seconds.\n", run.total_cpu_seconds);
    }
    if let Some(held) = run.held_out {
        let prior = held.prior_loss.map_or_else(String::new, |loss| format!(", prior loss {loss:.4}"));
        text += &format!("On {} held-out positions: value loss {:.4}{prior}.\n", held.positions, held.value_loss);
    }
    // The evaluation says all that the progress matches do, and from more games.
    for score in run.scores.iter().filter(|score| run.evaluation.is_none() || score.kind == ScoreKind::Share) {
        text += &format!("{}\n", eval::plain(&score.sentence()));
    }
    if let Some(evaluation) = &run.evaluation {
        text += &format!("\n{}\n", eval::details(evaluation).trim_end());
    }
    text + &format!("\nModel:  {}\n", run.model.display())
}
