//! Reading what users type and save: specs, durations and text files.

mod config;
mod duration;
mod setting;
mod spec;
mod suggest;
mod text;

pub use config::{ConfigText, from_table, game_spec};
pub use duration::{format_duration, parse_duration};
pub use setting::{Setting, SettingKind, SettingValue, Settings};
pub use spec::Spec;
pub use suggest::{advice, excerpt, unknown};
pub use text::{decode, read_bytes, read_text};
