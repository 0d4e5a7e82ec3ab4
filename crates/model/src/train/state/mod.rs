//! All that a run needs to go on: named arrays of numbers, in a file with a checksum.
//!
//! The file is [`MAGIC`], the format version, the entries, and the CRC-32 of all that. An entry is
//! its name and then its bytes, each after its length. Numbers are little-endian.

mod examples;
mod saver;

pub use examples::Backlog;
pub use saver::Saver;

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::de::DeserializeOwned;

use crate::model::Model;
use crate::store::check_version;
use crate::{Error, Result};

const MAGIC: &[u8] = b"PLYSTATE";
const FORMAT_VERSION: u32 = 4;

/// Names and what they hold are a stored format: add new ones, and keep reading the old.
#[derive(Default)]
pub struct State {
    entries: BTreeMap<String, Vec<u8>>,
}

/// What an entry is an array of.
pub trait Number: Copy {
    fn write(self, bytes: &mut Vec<u8>);

    /// `None` unless the bytes are a whole number of these.
    fn read_all(bytes: &[u8]) -> Option<Vec<Self>>;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Number for $number {
            fn write(self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.to_le_bytes());
            }

            fn read_all(bytes: &[u8]) -> Option<Vec<Self>> {
                let (numbers, rest) = bytes.as_chunks();
                rest.is_empty().then(|| numbers.iter().map(|&number| Self::from_le_bytes(number)).collect())
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, f32);

impl State {
    pub fn get<T: Number>(&self, name: &str) -> Result<Vec<T>> {
        T::read_all(self.bytes(name)?).ok_or_else(|| unfit(name))
    }

    /// An entry that must have `count` numbers.
    pub fn get_exactly<T: Number>(&self, name: &str, count: usize) -> Result<Vec<T>> {
        Some(self.get(name)?).filter(|numbers| numbers.len() == count).ok_or_else(|| unfit(name))
    }

    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_slice(self.bytes(name)?).map_err(|_| unfit(name))
    }

    /// `None` if there is no such entry.
    pub fn model(&self, name: &str) -> Result<Option<Model>> {
        self.entries.get(name).map(|bytes| Model::from_bytes(bytes)).transpose()
    }

    pub fn bytes(&self, name: &str) -> Result<&[u8]> {
        self.entries.get(name).map(Vec::as_slice).ok_or_else(|| unfit(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    /// `None` if the file is damaged.
    ///
    /// # Errors
    /// A whole file from a later release.
    pub fn decode(file: &[u8]) -> Result<Option<Self>> {
        let whole = file.split_last_chunk().filter(|(body, sum)| crc32fast::hash(body).to_le_bytes() == **sum);
        let Some((version, entries)) = whole.and_then(|(body, _)| body.strip_prefix(MAGIC)?.split_first_chunk()) else {
            return Ok(None);
        };
        check_version("the checkpoint", u32::from_le_bytes(*version).into(), FORMAT_VERSION)?;
        Ok(Self::read_entries(entries))
    }

    fn read_entries(mut rest: &[u8]) -> Option<Self> {
        fn part<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
            let length = u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?);
            rest.split_off(..usize::try_from(length).ok()?)
        }
        let mut state = Self::default();
        while !rest.is_empty() {
            state.entries.insert(std::str::from_utf8(part(&mut rest)?).ok()?.into(), part(&mut rest)?.to_vec());
        }
        Some(state)
    }
}

/// The error for an entry that is missing, or is not what the run's settings need.
pub fn unfit(name: impl Display) -> Error {
    Error::input(format!("the checkpoint's `{name}` does not fit this run; start a new run from its model with --from"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        let mut file = Vec::new();
        let mut state = Saver::new(&mut file);
        state.put("weights", [1.5f32, -0.0, f32::MIN_POSITIVE]);
        state.put_value("count", &u64::MAX);
        state.finish().unwrap();
        file
    }

    #[test]
    fn entries_read_back_as_written() {
        let state = State::decode(&sample()).unwrap().unwrap();
        assert_eq!(state.get::<f32>("weights").unwrap(), [1.5, -0.0, f32::MIN_POSITIVE]);
        assert_eq!(state.value("count"), Ok(u64::MAX));
        assert!(state.get_exactly::<f32>("weights", 2).is_err() && state.get::<u64>("weights").is_err());
    }

    #[test]
    fn every_cut_and_every_changed_bit_is_noticed() {
        let file = sample();
        for place in 0..file.len() {
            assert!(State::decode(&file[..place]).unwrap().is_none());
            for bit in 0..8 {
                let mut changed = file.clone();
                changed[place] ^= 1 << bit;
                assert!(State::decode(&changed).unwrap().is_none());
            }
        }
    }
}
