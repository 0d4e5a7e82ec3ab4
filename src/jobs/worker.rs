//! Playing games for a job in another process.

use super::Games;
use crate::arena::{MatchBrief, MatchWorker};

use crate::remote::{MATCH, SELF_PLAY, garbled};
use crate::train::RemoteActor;
use crate::{Result, Stop};

/// The far end of [`Workers`](super::Workers). It plays one task at a time, on the calling thread.
pub struct Worker {
    games: Games,
    role: Option<Role>,
}

enum Role {
    SelfPlay(RemoteActor),
    Match(MatchWorker),
}

impl Worker {
    /// A worker that has not been briefed.
    pub fn new(games: Games) -> Self {
        Self { games, role: None }
    }

    /// Takes what [`Workers::brief`](super::Workers::brief) was given.
    ///
    /// # Errors
    /// A message from another release, or a player that cannot be made here.
    pub fn brief(&mut self, brief: &[u8]) -> Result<()> {
        let role = match brief {
            [SELF_PLAY, brief @ ..] => {
                let earlier = if let Some(Role::SelfPlay(actor)) = &self.role { Some(actor) } else { None };
                Role::SelfPlay(RemoteActor::new(brief, earlier, &|config| {
                    self.games.open(&config.game)?.self_play(config)
                })?)
            }
            [MATCH, brief @ ..] => {
                let (brief, models) = MatchBrief::decode(brief)?;
                Role::Match(MatchWorker::new(self.games.open(&brief.game)?.with_models(models).arena_game(), &brief)?)
            }
            _ => return Err(garbled("it is no brief")),
        };
        self.role = Some(role);
        Ok(())
    }

    /// Does what [`Workers::run`](super::Workers::run) was given, and returns the answer.
    ///
    /// # Errors
    /// No brief, a message from another release, or an interruption.
    pub fn run(&mut self, task: &[u8], stop: &Stop) -> Result<Vec<u8>> {
        match &mut self.role {
            Some(Role::SelfPlay(actor)) => actor.run(task, stop),
            Some(Role::Match(worker)) => worker.run(task, stop),
            None => Err(garbled("a task came before its brief")),
        }
    }
}
