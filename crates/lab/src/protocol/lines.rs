//! Lines from another program, which may be of any length and in any encoding.

use std::io::{BufReader, Bytes, Read};

/// Far above the longest real line, a whole game on the largest board.
pub(super) const LONGEST_LINE: usize = 1 << 16;

/// The lines of a stream, ended by LF, CR or both, with other control characters removed.
pub(super) struct Lines<R> {
    bytes: Bytes<BufReader<R>>,
    after_return: bool,
}

pub(super) struct Line {
    pub text: String,
    /// The bytes that it took in the stream.
    pub size: usize,
    /// False if it was cut at [`LONGEST_LINE`]; the next item then continues it.
    pub ended: bool,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(stream: R) -> Self {
        Self { bytes: BufReader::new(stream).bytes(), after_return: false }
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let mut bytes = Vec::new();
        while bytes.len() < LONGEST_LINE {
            let Some(Ok(byte)) = self.bytes.next() else {
                if bytes.is_empty() {
                    return None;
                }
                break;
            };
            let after_return = std::mem::replace(&mut self.after_return, byte == b'\r');
            match byte {
                b'\n' if after_return => {}
                b'\n' | b'\r' => break,
                b'\t' => bytes.push(b' '),
                _ => bytes.push(byte),
            }
        }
        let text: String = String::from_utf8_lossy(&bytes).replace(|c: char| c.is_control() || c == '\u{feff}', "");
        Some(Line { text: text.trim().into(), size: bytes.len() + 1, ended: bytes.len() < LONGEST_LINE })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_counts_once() {
        let lines = Lines::new(&b"\xef\xbb\xbfa\r\n\r\nb\tc\rd\x07\n\n\xff"[..]);
        assert_eq!(lines.map(|line| line.text).collect::<Vec<_>>(), ["a", "", "b c", "d", "", "\u{fffd}"]);
    }

    #[test]
    fn an_endless_line_comes_in_pieces() {
        let line = Lines::new(std::io::repeat(b'x')).next().unwrap();
        assert_eq!((line.text.len(), line.ended), (LONGEST_LINE, false));
    }
}
