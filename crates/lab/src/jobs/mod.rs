//! Whole jobs: the one entry for the command line and other front ends.

mod accuracy;
mod analyze;
mod base_folder;
mod bench;
mod describe;
mod engine;
mod eval;
mod export;
mod fingerprint;
mod games;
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
mod tune;
mod worker;

// Plyground's other crates need these, and are built from the same release. They may change in any.
#[doc(hidden)]
pub use {
    crate::remote::Workers,
    crate::train::samples::{SampleRow, Samples, Selection},
    bench::{Tally, Workload},
    engine::{EngineSettings, engine},
    selfplay::self_play_with_network,
    train::StepwiseRun,
    worker::Worker,
};

pub use crate::records::RecordFile;
pub use crate::timer::Timer;
pub use accuracy::{AccuracySettings, accuracy};
pub use analyze::{Analysis, MoveAnalysis, analyze};
pub(crate) use analyze::{Question, analyze_with};
pub use bench::{Bench, BenchSettings, Rate, bench};
pub use describe::{GameFacts, GameListing, list_games};
pub(crate) use eval::evaluate_until_stopped;
pub use eval::{EvalProgress, EvalSettings, evaluate};
pub use export::{Export, ExportSettings, export};
pub(crate) use fingerprint::{Mark, fingerprint};
pub use games::Games;
pub use inspect::{Inspection, TensorInfo, inspect};
pub use models::open_model;
pub use perft::{Perft, PerftBranch, perft};
pub use predict::{Features, PredictSettings, Prediction, Sample, predict};
pub use records::{GameRecord, read_records, read_setups};
pub(crate) use records::{Row, setups_in, with_finished};
pub use replay::{Replay, replay};
pub(crate) use report::write_figure;
pub use report::{Report, StudyRow, figure, report_with, report_with_legend};
pub(crate) use review::{ReviewSettings, SOLVE_NODES, check_review, review, review_one};
pub(crate) use runs::{find_run, list_runs};
pub use selfplay::{SelfPlayData, SelfPlaySettings, self_play};
pub use setup::Setup;
pub(crate) use train::open_self_play;
pub use train::{HeldOut, Run, Score, ScoreKind, TrainProgress, TrainSettings, Training, train};
pub(crate) use tune::tunable_settings;
pub use tune::{TuneProgress, TuneSettings, Tuning, tune};
