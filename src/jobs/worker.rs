//! Playing games for a job in another process.

use super::Games;
use crate::arena::{MatchBrief, Umpire};
use crate::model::Model;
use crate::remote::{MATCH, SELF_PLAY, garbled};
use crate::train::Recorder;
use crate::{Result, Stop};

/// The far end of [`Workers`](super::Workers). It plays one task at a time, on the calling thread.
pub struct Worker {
    games: Games,
    duty: Option<Duty>,
}

enum Duty {
    SelfPlay(Recorder),
    Match(Umpire),
}

impl Worker {
    /// A worker that has not been briefed.
    pub fn new(games: Games) -> Self {
        Self { games, duty: None }
    }

    /// Takes what [`Workers::brief`](super::Workers::brief) was given.
    ///
    /// # Errors
    /// A message from another release, or a player that cannot be made here.
    pub fn brief(&mut self, brief: &[u8]) -> Result<()> {
        let duty = match brief {
            [SELF_PLAY, model @ ..] => {
                let model = Model::from_bytes(model)?;
                if let Some(Duty::SelfPlay(recorder)) = &mut self.duty
                    && recorder.update(&model)?
                {
                    return Ok(());
                }
                Duty::SelfPlay(self.games.open(&model.info().plan.game)?.recorder(&model)?)
            }
            [MATCH, brief @ ..] => {
                let (brief, models) = MatchBrief::decode(brief)?;
                Duty::Match(Umpire::new(self.games.open(&brief.game)?.with_models(models).venue(), &brief)?)
            }
            _ => return Err(garbled("it is no brief")),
        };
        self.duty = Some(duty);
        Ok(())
    }

    /// Does what [`Workers::run`](super::Workers::run) was given, and returns the answer.
    ///
    /// # Errors
    /// No brief, a message from another release, or an interruption.
    pub fn run(&mut self, task: &[u8], stop: &Stop) -> Result<Vec<u8>> {
        match &mut self.duty {
            Some(Duty::SelfPlay(recorder)) => recorder.run(task, stop),
            Some(Duty::Match(umpire)) => umpire.run(task, stop),
            None => Err(garbled("a task came before its brief")),
        }
    }
}
