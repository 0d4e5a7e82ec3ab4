//! Text files as editors really save them.

use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

/// Reads a file of at most `limit` bytes as UTF-8, UTF-16 or Latin-1, and returns it without a
/// byte-order mark and with `\n` line ends.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    let too_large = || Error::reading(path, format!("it is larger than the limit of {} MiB", limit >> 20));
    let file = std::fs::File::open(path).map_err(|cause| Error::reading(path, cause))?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > limit) {
        return Err(too_large());
    }
    // A pipe has no length, so the limit also applies while reading.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| Error::reading(path, cause))?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    let text = decode(bytes);
    if text.contains('\0') {
        return Err(Error::reading(path, "it is not a text file; save it as plain UTF-8 text"));
    }
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " "))
}

fn decode(bytes: Vec<u8>) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks::<2>().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16_lossy(&units)
    };
    match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().map(|&byte| char::from(byte)).collect()),
    }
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
