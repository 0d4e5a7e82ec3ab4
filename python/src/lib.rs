//! `plyground._native`, on which the Python package is built. `_native.pyi` has its contracts.
#![forbid(unsafe_code)]

mod actions;
mod batch;
mod chances;
mod check;
mod episode;
mod errors;
mod game;
mod guests;
mod jobs;
mod model;
mod network;
mod picture;
mod records;
mod single;
mod state;
mod trainer;
mod watch;
mod workers;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("GAMES", plyground::games::GAMES.iter().map(|about| (about.name, about.title)).collect::<Vec<_>>())?;
    module.add_class::<episode::Rules>()?;
    module.add_class::<single::Env>()?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<model::Model>()?;
    module.add_class::<state::State>()?;
    module.add_class::<trainer::Trainer>()?;
    module.add_class::<trainer::Samples>()?;
    module.add_class::<workers::Worker>()?;
    module.add_function(wrap_pyfunction!(jobs::train, module)?)?;
    module.add_function(wrap_pyfunction!(jobs::command, module)?)?;
    module.add_function(wrap_pyfunction!(jobs::evaluate, module)?)?;
    module.add_function(wrap_pyfunction!(jobs::tune, module)?)?;
    module.add_function(wrap_pyfunction!(jobs::accuracy, module)?)?;
    module.add_function(wrap_pyfunction!(jobs::write_report, module)?)?;
    module.add_function(wrap_pyfunction!(records::read_records, module)?)?;
    module.add_function(wrap_pyfunction!(jobs::analyze, module)?)?;
    module.add_function(wrap_pyfunction!(jobs::selfplay, module)?)?;
    module.add_function(wrap_pyfunction!(check::check_game, module)?)?;
    Ok(())
}
