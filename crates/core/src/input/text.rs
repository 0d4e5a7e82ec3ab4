//! Text files as editors really save them.

use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

/// Reads a text file of at most `limit` bytes; see [`decode`].
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    decode(&read_bytes(path, limit)?)
        .ok_or_else(|| Error::reading(path, "it is not a text file; save it as plain UTF-8 text"))
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || Error::reading(path, format!("it is larger than the limit of {} MiB", limit >> 20));
    let file = std::fs::File::open(path).map_err(|cause| Error::reading(path, cause))?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > limit) {
        return Err(too_large());
    }
    // A pipe has no length, so the limit also applies while reading.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| Error::reading(path, cause))?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// The text without a byte-order mark and with `\n` line ends, or `None` if the bytes are not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    // A config of format 1 may be in any of these encodings, with no byte-order mark.
    let unmarked = match bytes {
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => encoding_rs::UTF_16LE,
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => encoding_rs::UTF_16BE,
        _ => str::from_utf8(bytes).map_or(encoding_rs::WINDOWS_1252, |_| encoding_rs::UTF_8),
    };
    let (text, ..) = unmarked.decode(bytes);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], limit: u64) -> Result<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();
        read_text(file.path(), limit)
    }

    #[test]
    fn encodings_and_line_ends_give_the_same_text() {
        let utf16: Vec<u8> = "\u{feff}é1\r\nb2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["é1\nb2\n".as_bytes(), "\u{feff}é1\r\nb2\r".as_bytes(), b"\xe91\nb2\n", &utf16] {
            assert_eq!(read(bytes, 100).unwrap(), "é1\nb2\n");
        }
    }

    #[test]
    fn large_and_binary_files_are_refused() {
        assert!(read(&[b'a'; 101], 100).unwrap_err().to_string().contains("limit"));
        assert!(read(b"PK\x03\x04\0\0", 100).unwrap_err().to_string().contains("not a text file"));
    }
}
