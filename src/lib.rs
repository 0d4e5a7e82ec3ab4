//! Self-play reinforcement learning for board games on a CPU: Othello, Gomoku, SameGame, Nim, 2048,
//! Pig and your own.
//!
//! # Step an environment
//!
//! ```
//! use plyground::env::Env;
//! use plyground::game::Random;
//! use plyground::games::gomoku::Gomoku;
//!
//! let (mut env, mut random) = (Env::new(<Gomoku>::new(9, 9, 5)?), Random::new(1));
//! assert_eq!(env.observation().shape(), [3, 9, 9]);
//! while let Some(action) = env.legal().sample(&mut random) {
//!     env.step(action)?;
//! }
//! assert!(env.is_done());
//! # Ok::<(), plyground::Error>(())
//! ```
//!
//! # Ask a player for a move
//!
//! Players and games are named by the same specs as on the command line.
//!
//! ```
//! use plyground::Stop;
//! use plyground::game::{Game, Random};
//! use plyground::games::nim::{Last, Nim};
//! use plyground::players::{Catalog, Turn};
//!
//! let (game, mut random) = (Nim::new(&[3, 4, 5], Last::Wins)?, Random::new(1));
//! let mut player = Catalog::new(game.clone()).entrant("alphabeta:depth=12")?.player();
//! let decision = player.choose(&Turn::new(&game.start(&mut random), &Stop::new()), &mut random)?;
//! assert_eq!(game.move_name(decision.action), "a2");
//! # Ok::<(), plyground::Error>(())
//! ```
//!
//! # Train a model, and measure it
//!
//! ```
//! use plyground::Stop;
//! use plyground::jobs::{self, EvalSettings, Games, TrainSettings};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let folder = folder.path().to_owned();
//! let (games, stop) = (Games::built_in(), Stop::new());
//! let mut recipe = TrainSettings::new("nim");
//! recipe.set = ["game=nim:heaps=3-4-5", "budget.games=2000", "selfplay.round=100"].map(String::from).into();
//! recipe.out = Some(folder);
//! let training = jobs::train(&games, &recipe, &mut |now| println!("{} games", now.cost.games), &stop)?;
//!
//! let learned = format!("alphabeta:depth=1,eval={}", training.folder.display());
//! let contest = EvalSettings::new("nim:heaps=3-4-5", &[learned.as_str(), "random"]);
//! let evaluation = jobs::evaluate(&games, &contest, &mut |_| {}, &stop)?;
//! let [low, _high] = evaluation.players[0].standing.as_ref().unwrap().score_ci;
//! assert!(low > 0.5);
//! # Ok::<(), plyground::Error>(())
//! ```
//!
//! # Where to look
//!
//! | to | use |
//! |---|---|
//! | do what a command does | [`jobs`], whose matches give the results in [`arena`] |
//! | run your own learning algorithm | [`env::Env`] and [`env::VecEnv`], over one of the [`games`] |
//! | use a trained value or prior | [`model::Model`] |
//! | add a player or an evaluation | [`players::Player`], [`game::Evaluator`] and [`players::Guests`] |
//! | add a game | [`game::Game`], [`game::check_conformance`] and [`jobs::Games::with_game`] |
//! | give those the whole command line | [`cli::main`] |
//!
//! Settings and results will gain fields, so they are `#[non_exhaustive]`: make one with its `new`
//! or `default`, and then set fields.
#![deny(unsafe_code)]
#![warn(missing_docs)]

mod search;
mod train;

pub mod cli;
pub mod jobs;
pub mod players;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;

#[doc(inline)]
pub use plyground_core::{Error, Result, Spec, Stop, env, game};
use plyground_core::{input, lockless, simd, timer};
#[doc(inline)]
pub use plyground_games as games;
#[doc(inline)]
pub use plyground_lab::arena;
// The Python extension needs these, and is built from the same release. They may change in any.
use plyground_lab::{protocol, remote};
#[doc(inline)]
pub use plyground_model::{export, model};
#[doc(hidden)]
pub use {plyground_core::store, plyground_lab::dynamic, plyground_lab::threads};
