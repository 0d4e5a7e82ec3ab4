//! Writing a [`State`](super::State)'s file entry by entry, so that the replay buffer is never copied whole.

use std::io::{self, Write};

use serde::Serialize;

use super::{FORMAT_VERSION, MAGIC, Number};
use crate::model::Model;

/// Put each name once, and then [`finish`](Self::finish), which reports any failed write.
pub struct Saver<'a> {
    out: &'a mut dyn Write,
    checksum: crc32fast::Hasher,
    outcome: io::Result<()>,
}

impl<'a> Saver<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        let mut saver = Self { out, checksum: crc32fast::Hasher::new(), outcome: Ok(()) };
        saver.write(MAGIC);
        saver.write(&FORMAT_VERSION.to_le_bytes());
        saver
    }

    pub fn put<T: Number>(&mut self, name: &str, numbers: impl IntoIterator<Item = T>) {
        let mut bytes = Vec::new();
        numbers.into_iter().for_each(|number| number.write(&mut bytes));
        self.put_bytes(name, &bytes);
    }

    /// Puts something small, as JSON. Its floats must be finite.
    pub fn put_value(&mut self, name: &str, value: &impl Serialize) {
        self.put_bytes(name, serde_json::json!(value).to_string().as_bytes());
    }

    /// Puts a model, if there is one.
    pub fn put_model(&mut self, name: &str, model: Option<&Model>) -> crate::Result<()> {
        model.into_iter().try_for_each(|model| model.to_bytes().map(|bytes| self.put_bytes(name, &bytes)))
    }

    pub fn put_bytes(&mut self, name: &str, bytes: &[u8]) {
        for part in [name.as_bytes(), bytes] {
            self.write(&(part.len() as u64).to_le_bytes());
            self.write(part);
        }
    }

    pub fn finish(self) -> io::Result<()> {
        self.outcome?;
        self.out.write_all(&self.checksum.finalize().to_le_bytes())?;
        self.out.flush()
    }

    fn write(&mut self, bytes: &[u8]) {
        if self.outcome.is_ok() {
            self.checksum.update(bytes);
            self.outcome = self.out.write_all(bytes);
        }
    }
}
