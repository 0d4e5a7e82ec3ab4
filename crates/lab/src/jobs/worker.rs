//! Playing games for a job in another process.

use super::Games;
use crate::arena::MatchWorker;
use crate::model::Model;
use crate::remote::{Brief, decode, garbled};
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
    pub fn new(games: &Games) -> Self {
        Self { games: games.clone(), role: None }
    }

    /// Takes what [`Workers::brief`](super::Workers::brief) was given.
    ///
    /// # Errors
    /// A message from another release, or a player that cannot be made here.
    pub fn brief(&mut self, mut brief: &[u8]) -> Result<()> {
        let role = match decode(&mut brief)? {
            Brief::SelfPlay { config, model, snapshots } => {
                let snapshots = snapshots.iter().map(|bytes| Model::from_bytes(bytes)).collect::<Result<_>>()?;
                let earlier = if let Some(Role::SelfPlay(actor)) = &self.role { Some(actor) } else { None };
                Role::SelfPlay(RemoteActor::new(&self.games, &config, Model::from_bytes(&model)?, snapshots, earlier)?)
            }
            Brief::Match(brief) => Role::Match(MatchWorker::new(&self.games, brief)?),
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
