//! The arrays of a NumPy `.npz` file, whichever type of number or string they were saved with.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use ndarray::{ArrayD, ShapeBuilder};
use ndarray_npy::ReadableElement;
use ndarray_npy::npy::header::Header;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use crate::{Error, Result};

pub(super) struct Archive {
    zip: ZipArchive<BufReader<File>>,
    /// Of the arrays that have been read.
    pub checksum: crc32fast::Hasher,
}

/// An array's shape, and its elements in reading order.
pub(super) struct Array<T> {
    pub shape: Vec<usize>,
    pub elements: Vec<T>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Error::input(cause.to_string()))?;
        let zip = ZipArchive::new(BufReader::new(file))
            .map_err(|_| Error::input("this is no whole .npz file; write it with numpy.savez"))?;
        Ok(Self { zip, checksum: Default::default() })
    }

    /// `None` if there is no array of that name.
    pub fn numbers<T: Clone>(&mut self, name: &str, convert: fn(f64) -> T) -> Result<Option<Array<T>>> {
        let Some((header, bytes)) = self.entry(name)? else { return Ok(None) };
        macro_rules! read {
            ($type:ty, $widen:expr) => {{
                let count = count(name, &header, size_of::<$type>(), bytes.len())?;
                let numbers = <$type>::read_to_end_exact_vec(&bytes[..], &header.type_descriptor, count);
                numbers.map_err(|cause| damaged(name, cause))?.into_iter().map($widen).map(convert).collect()
            }};
        }
        let elements: Vec<T> = match kind(&header) {
            "b1" => read!(bool, f64::from),
            "u1" => read!(u8, f64::from),
            "i1" => read!(i8, f64::from),
            "i2" => read!(i16, f64::from),
            "i4" => read!(i32, f64::from),
            "i8" => read!(i64, |number| number as f64),
            "f4" => read!(f32, f64::from),
            "f8" => read!(f64, f64::from),
            _ => return Err(wrong_type(name, &header, "float32")),
        };
        if !header.layout.is_fortran() {
            return Ok(Some(Array { shape: header.shape, elements }));
        }
        let array = ArrayD::from_shape_vec(header.shape.clone().f(), elements).map_err(|cause| damaged(name, cause))?;
        Ok(Some(Array { shape: header.shape, elements: array.iter().cloned().collect() }))
    }

    /// Python's `str`, or `bytes` in UTF-8. `None` if there is no array of that name.
    pub fn strings(&mut self, name: &str) -> Result<Option<Array<String>>> {
        let Some((header, bytes)) = self.entry(name)? else { return Ok(None) };
        let length = |letter: char| kind(&header).strip_prefix(letter)?.parse::<usize>().ok().filter(|&n| n > 0);
        let (size, decode): (usize, fn(&[u8]) -> String) = match (length('S'), length('U')) {
            (Some(length), _) => (length, |bytes| String::from_utf8_lossy(bytes).into()),
            (_, Some(length)) => (length.saturating_mul(4), |bytes| {
                let codes = bytes.as_chunks().0.iter().map(|&code| char::from_u32(u32::from_le_bytes(code)));
                codes.map(|code| code.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
            }),
            _ => return Err(wrong_type(name, &header, "str")),
        };
        count(name, &header, size, bytes.len())?;
        let elements = bytes.chunks_exact(size).map(|bytes| decode(bytes).trim_end_matches('\0').into()).collect();
        Ok(Some(Array { shape: header.shape, elements }))
    }

    /// An array's header, and the bytes after it.
    fn entry(&mut self, name: &str) -> Result<Option<(Header, Vec<u8>)>> {
        let Some(index) = self.zip.index_for_name(&format!("{name}.npy")) else { return Ok(None) };
        let unreadable = |cause: ZipError| damaged(name, cause);
        if self.zip.by_index_raw(index).map_err(unreadable)?.compression() != CompressionMethod::Stored {
            return Err(Error::input("it is compressed; write it with numpy.savez, not savez_compressed"));
        }
        let mut entry = self.zip.by_index(index).map_err(unreadable)?;
        self.checksum.update(&entry.crc32().to_le_bytes());
        let (header, mut bytes) = (Header::from_reader(&mut entry).map_err(|cause| damaged(name, cause))?, Vec::new());
        entry.read_to_end(&mut bytes).map_err(|cause| damaged(name, cause))?;
        Ok(Some((header, bytes)))
    }
}

/// The type of the elements without their byte order, like `f4`.
fn kind(header: &Header) -> &str {
    header.type_descriptor.as_string().map_or("", |text| text.trim_start_matches(['<', '>', '|']))
}

/// The number of elements, if those of this size fill just so many bytes.
fn count(name: &str, header: &Header, size: usize, bytes: usize) -> Result<usize> {
    let needed = header.shape.iter().try_fold(size, |product, &side| product.checked_mul(side));
    if needed == Some(bytes) { Ok(bytes / size) } else { Err(damaged(name, "its shape does not fit its length")) }
}

fn wrong_type(name: &str, header: &Header, wanted: &str) -> Error {
    let found = crate::input::excerpt(&header.type_descriptor.to_string());
    Error::input(format!("`{name}` has the type {found}; save it as {wanted}"))
}

fn damaged(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("`{name}` is damaged ({cause}); write the file again"))
}
