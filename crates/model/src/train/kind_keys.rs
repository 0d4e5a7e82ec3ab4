//! The config keys that only some kinds of model read. Every other key serves them all.

use super::config::{Config, Search};
use crate::model::Kind::{self, Nnue, Pattern, Resnet};
use crate::{Error, Result};

/// Refuses a key that the config's kind of model would ignore.
pub fn check(config: &Config) -> Result<()> {
    let defaults = Config::default();
    macro_rules! only_for {
        ($kinds:expr => $($($field:ident).+),+) => {
            $(if config.$($field).+ != defaults.$($field).+ {
                allow(config.model.kind, &[$(stringify!($field)),+].join("."), &$kinds)?;
            })+
        };
    }
    only_for!([Resnet] => model.channels, model.blocks, learner.device, warmup);
    only_for!([Pattern] => targets.refresh);
    only_for!([Nnue] => model.table, model.sliding, model.inputs, model.width, model.hidden, model.heads);
    only_for!([Resnet, Nnue] => learner.weight_decay);
    only_for!([Pattern, Nnue] => model.head, model.stages, model.tuples, targets.prior_share, targets.temperature);
    only_for!([Pattern, Nnue] => selfplay.depth, selfplay.quiescence, selfplay.selective, selfplay.solve);
    only_for!([Pattern, Nnue] => selfplay.width, selfplay.levelling, selfplay.detours);
    only_for!([Pattern, Nnue] => model.features, selfplay.beams, learner.siblings);
    only_for!([Pattern, Nnue] => learner.optimiser, learner.step, learner.prior_step, learner.memory, selfplay.deepen);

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
        "`{key}` is for a {owner} model, and `model.kind` is {kind}; drop it, or start from a built-in config of the \
         kind that you want, like othello, othello-nnue or othello-resnet, and --set its `game`"
    )))
}
