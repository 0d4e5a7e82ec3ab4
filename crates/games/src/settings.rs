//! The spec keys that several games share.

use std::ops::RangeInclusive;

use crate::game::{Grid, Plan};
use crate::{Error, Result, Spec};

/// Reads `size`, `rows` and `cols`; the last two override the first. A size is `8`, or `6x8` with the rows first.
pub(super) fn grid(spec: &Spec, default: usize, sides: RangeInclusive<usize>) -> Result<Grid> {
    let size = match spec.text("size").and_then(|size| size.split_once(['x', 'X', '×'])) {
        None => [spec.number("size", sides.clone())?.unwrap_or(default); 2],
        Some((rows, cols)) => {
            match [rows, cols].map(|side| side.trim().parse().ok().filter(|side| sides.contains(side))) {
                [Some(rows), Some(cols)] => [rows, cols],
                _ => {
                    let fix = format!("write ROWSxCOLS, each from {} to {}", sides.start(), sides.end());
                    return Err(spec.bad_value("size", fix));
                }
            }
        }
    };
    Ok(Grid {
        rows: spec.number("rows", sides.clone())?.unwrap_or(size[0]),
        cols: spec.number("cols", sides)?.unwrap_or(size[1]),
    })
}

/// Reads `start` and `plies`: the number of random plies before a game starts, if any.
pub(super) fn random_start(spec: &Spec, grid: Grid, default_plies: usize) -> Result<Option<usize>> {
    let random = spec.choice("start", &[("regular", false), ("random", true)])?.unwrap_or(false);
    let plies = spec.number("plies", 0..=grid.cells() - 1)?;
    if plies.is_some() && !random {
        return Err(spec.error("`plies` has no effect", "add start=random"));
    }
    Ok(random.then(|| plies.unwrap_or(default_plies)))
}

/// The keys that [`random_start`] reads back, to end a spec with.
pub(super) fn start_keys(random_plies: Option<usize>) -> String {
    random_plies.map_or_else(String::new, |plies| format!(",start=random,plies={plies}"))
}

/// The spec of the game that a model was trained on, which must be called `name`.
pub(super) fn trained_game(plan: &Plan, name: &str) -> Result<Spec> {
    let spec = Spec::parse("game", &plan.game)?;
    if spec.name() == name { Ok(spec) } else { Err(Error::input("that is another game")) }
}

/// For games whose features are fixed: checks that the plan asks for no others, and fills it in.
pub(super) fn fixed_plan(plan: &Plan) -> Result<Plan> {
    if !plan.tuples.is_empty() {
        return Err(Error::input("this game has no board of cells; leave out `tuples`"));
    }
    if plan.stages.is_some_and(|stages| stages != 1) {
        return Err(Error::input(
            "this game's own features have one stage; leave out `stages`, or on a board list `tuples` too",
        ));
    }
    Ok(Plan { stages: Some(1), head: false, is_new: false, ..plan.clone() })
}
