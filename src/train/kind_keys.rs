//! The config keys that only some kinds of model read. Every other key serves them all.

use super::config::{Config, Search};
use crate::model::Kind::{self, Pattern, Resnet};
use crate::{Error, Result};

/// Refuses a key that the config's kind of model would ignore.
pub(super) fn check(config: &Config) -> Result<()> {
    let defaults = Config::default();
    macro_rules! only_for {
        ($kinds:expr => $($($field:ident).+),+) => {
            $(if config.$($field).+ != defaults.$($field).+ {
                allow(config.model.kind, &[$(stringify!($field)),+].join("."), &$kinds)?;
            })+
        };
    }
    only_for!([Resnet] => model.channels, model.blocks, learner.weight_decay, learner.device, warmup);
    only_for!([Pattern] => model.stages, model.tuples, targets.prior_share, targets.temperature);
    only_for!([Pattern] => selfplay.depth, selfplay.quiescence, selfplay.selective, selfplay.solve);
    only_for!([Pattern] => selfplay.width, selfplay.levelling, selfplay.detours);
    only_for!([Pattern] => learner.optimiser, learner.step, learner.prior_step, learner.memory);
    if config.model.kind == Resnet && config.selfplay.search != Search::Gumbel {
        return Err(Error::input("a resnet learns by Gumbel search; set `selfplay.search` to \"gumbel\""));
    }
    Ok(())
}

fn allow(kind: Kind, key: &str, kinds: &[Kind]) -> Result<()> {
    if kinds.contains(&kind) {
        return Ok(());
    }
    let owner = kinds[0];
    Err(Error::input(format!(
        "`{key}` is for a {owner} model, and this is a {kind} model; drop it, or start from a built-in config of the \
         kind that you want, like othello or othello-resnet, and --set its `game`"
    )))
}
