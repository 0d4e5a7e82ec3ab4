//! Reading what users type and save: specs, durations and text files.

mod config;
mod duration;
mod spec;
mod suggest;
mod text;

pub(crate) use config::{ConfigText, from_table};
pub(crate) use duration::{format_duration, parse_duration};
pub use spec::Spec;
pub(crate) use suggest::{advice, excerpt, unknown};
pub(crate) use text::{decode, read_bytes, read_text};
