//! Whole jobs: the one entry for the command line and other front ends.
//!
//! A job takes plain settings, a progress callback and a [`Stop`](crate::Stop) flag, and returns a
//! report that serialises to the command's JSON. It never touches the terminal.

mod accuracy;
mod analyze;
mod any_env;
mod any_game;
mod base_folder;
mod bench;
mod describe;
mod engine;
mod eval;
mod export;
mod inspect;
mod models;
mod perft;
pub(crate) mod play;
mod predict;
pub(crate) mod probcut;
mod records;
mod replay;
mod report;
mod review;
mod runs;
mod selfplay;
mod setup;
mod train;
mod worker;
mod workloads;

// The Python extension needs these, and is built from the same release. They may change in any.
#[doc(hidden)]
pub use {
    crate::remote::Workers,
    any_env::{AnyEnv, AnyPlayer, AnyPredictor},
    selfplay::self_play_with_network,
    worker::Worker,
};

pub use crate::records::RecordFile;
pub use accuracy::{AccuracySettings, accuracy};
pub use analyze::{Analysis, MoveAnalysis, analyze};
pub(crate) use analyze::{Question, analyze_with};
pub(crate) use any_game::AnyGame;
pub use any_game::Games;
pub use bench::{Bench, BenchSettings, Rate, bench};
pub use describe::{GameFacts, GameListing, list_games};
pub(crate) use engine::{EngineSettings, engine};
pub(crate) use eval::evaluate_until_stopped;
pub use eval::{EvalProgress, EvalSettings, evaluate};
pub use export::{Export, ExportSettings, export};
pub use inspect::{Inspection, TensorInfo, inspect};
pub use models::open_model;
pub use perft::{Perft, PerftBranch, perft};
pub use predict::{Features, PredictSettings, Prediction, Sample, predict};
pub use records::{GameRecord, read_records, read_setups};
pub(crate) use records::{Row, setups_in, with_finished};
pub use replay::{Replay, replay};
pub(crate) use report::report_with;
pub use report::{Report, StudyRow, figure, report};
pub(crate) use review::{ReviewSettings, SOLVE_NODES, check_review, review, review_one};
pub(crate) use runs::{find_run, list_runs};
pub use selfplay::{SelfPlayData, SelfPlaySettings, self_play};
pub use setup::Setup;
pub use train::{HeldOut, Run, Score, ScoreKind, TrainProgress, TrainSettings, Training, train};
