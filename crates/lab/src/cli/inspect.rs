//! `plyground inspect`

use super::Context;
use super::model::ModelArgs;
use super::output::{compact, table};
use crate::Result;
use crate::game::Unit;
use crate::jobs::{self, Inspection};
use crate::train::Config;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    context.show(&jobs::inspect(&args.model.open(context)?), describe)
}

fn describe(Inspection { game, info, parameters, bytes, tensors }: &Inspection) -> String {
    let value = match info.unit {
        Unit::Margin { .. } => "the final margin",
        Unit::Logit => "a logit, whose tanh is the expected result",
        Unit::Result => "the expected result",
        Unit::Points => "the points still to come",
    };
    let (cost, count) = (info.cost, |count: u64| compact(count as f64));
    let row = |label: &str, text: String| vec![label.to_owned(), text];
    let source = match toml::from_str(&info.config) {
        Ok(Config { data: Some(data), .. }) => {
            format!("data, not self-play: {} positions in {}", count(data.positions), data.path)
        }
        _ => format!("{} games, {} positions", count(cost.games), count(cost.positions)),
    };
    let mut rows = vec![
        row("game", game.clone()),
        row("kind", info.kind.clone()),
        row("value", format!("{value}, for the player to move")),
        row("size", format!("{} parameters in {} bytes", count(*parameters as u64), count(*bytes as u64))),
        row("trained on", source),
        row("trained in", format!("{:.1} s, {:.1} CPU-seconds", cost.seconds, cost.cpu_seconds)),
    ];
    rows.extend(tensors.iter().map(|tensor| row(&tensor.name, format!("{} {:?}", tensor.dtype, tensor.shape))));
    rows.extend(info.plan.tuples.iter().map(|tuple| row("tuple", tuple.join(" "))));
    let config = if info.config.is_empty() { String::new() } else { format!("\n# config\n{}", info.config) };
    // Anyone can write a model's metadata, and it must not drive the terminal.
    (table(&rows, &[0, 1]) + &config).replace(|c: char| c.is_control() && c != '\n', " ")
}
