//! `plyground predict`

use std::path::PathBuf;

use super::Context;
use super::model::ModelArgs;
use super::output::{print, table};
use super::records::FormArgs;
use crate::jobs::{self, PredictSettings, Prediction, Row, Sample, Setup};
use crate::{Error, Result};

/// The moves that the text shows. JSON has them all.
const SHOWN: usize = 3;

#[derive(clap::Args)]
#[command(mut_arg("form", |form| form.requires("positions")))]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Start from this position, in the game's notation
    #[arg(long, allow_hyphen_values = true)]
    position: Option<String>,
    /// Play these moves first, like "f5 d6 c3"
    #[arg(long, value_name = "LIST")]
    moves: Option<String>,
    /// Each position in this file, or where each of its games ends
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves"])]
    positions: Option<PathBuf>,
    #[command(flatten)]
    form: FormArgs,
    /// This many positions from random games
    #[arg(long, value_name = "N", conflicts_with_all = ["position", "moves", "positions"])]
    random: Option<usize>,
    /// The seed of all chance, such as a SameGame board
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// With --json, add each position's observation and features
    #[arg(long)]
    inputs: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    if args.inputs && !context.json {
        return Err(Error::input("--inputs are printed only as JSON; add --json"));
    }
    let model = args.model.open(context)?;
    let (game, seed) = (args.model.game.as_ref().unwrap_or(&model.info().plan.game).clone(), args.seed);
    let predict = |sample: Sample, game: Option<String>| {
        jobs::predict(&context.games, &model, &PredictSettings { sample, game, inputs: args.inputs }, &context.stop)
    };
    let predictions = if let Some(path) = &args.positions {
        let setups = args.form.setups(context, &game, path, seed)?;
        // A file may set the board, and a prediction is for one game.
        let of_one_game = |same: &[Setup]| predict(Sample::Listed(same.into()), Some(same[0].game.clone()));
        jobs::with_finished(&context.games, &setups, |open| {
            Ok(open.chunk_by(|a, b| a.game == b.game).map(of_one_game).collect::<Result<Vec<_>>>()?.concat())
        })?
    } else {
        let setup = Setup { game, position: args.position, moves: args.moves.unwrap_or_default(), seed };
        let sample = args.random.map_or(Sample::Listed(vec![setup]), |count| Sample::Random { count, seed });
        predict(sample, args.model.game.clone())?.into_iter().map(Row::Open).collect()
    };
    if context.json {
        // With a number on each line, as other commands print, it would be four times the size.
        return print(&serde_json::to_string(&predictions).map_err(|error| Error::failed(error.to_string()))?);
    }
    let heading = ["value", "likeliest moves", "position"].map(String::from).to_vec();
    print(&table(&[heading].into_iter().chain(predictions.iter().map(row)).collect::<Vec<_>>(), &[1, 2]))
}

fn row(row: &Row<Prediction>) -> Vec<String> {
    let prediction = match row {
        Row::Open(prediction) => prediction,
        Row::Over { position, margin, .. } => {
            return vec!["over".into(), format!("margin {margin:+}"), position.clone()];
        }
    };
    let mut moves: Vec<_> = prediction.legal.iter().zip(&prediction.priors).collect();
    moves.sort_by(|a, b| b.1.total_cmp(a.1));
    let likeliest: Vec<String> = moves.iter().take(SHOWN).map(|(name, prior)| format!("{name} {prior:.2}")).collect();
    vec![format!("{:+.3}", prediction.value), likeliest.join(", "), prediction.position.clone()]
}
