//! The arrays of a NumPy `.npz` file, whichever type of number or string they were saved with.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use half::f16;
use ndarray::{ArrayD, ShapeBuilder};
use ndarray_npy::ReadableElement;
use ndarray_npy::npy::header::Header;
use zip::ZipArchive;

use crate::{Error, Result};

const LARGEST_SHARD: u64 = 1 << 30;

pub(super) struct Archive {
    zip: ZipArchive<BufReader<File>>,
    /// The size of all arrays, without compression.
    pub bytes: u64,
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
        let mut zip = ZipArchive::new(BufReader::new(file))
            .map_err(|_| Error::input("this is no whole .npz file; write it with numpy.savez"))?;
        let sizes = (0..zip.len()).map(|index| zip.by_index_raw(index).map_or(0, |entry| entry.size()));
        let bytes = sizes.fold(0, u64::saturating_add);
        if bytes > LARGEST_SHARD {
            return Err(Error::input(format!("a shard's arrays are at most {} GiB; split it", LARGEST_SHARD >> 30)));
        }
        Ok(Self { zip, bytes, checksum: Default::default() })
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.zip.file_names().flatten().map(|name| name.trim_end_matches(".npy").to_owned())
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
            "u2" => read!(u16, f64::from),
            "u4" => read!(u32, f64::from),
            "u8" => read!(u64, |number| number as f64),
            "i1" => read!(i8, f64::from),
            "i2" => read!(i16, f64::from),
            "i4" => read!(i32, f64::from),
            "i8" => read!(i64, |number| number as f64),
            "f2" => {
                count(name, &header, size_of::<f16>(), bytes.len())?;
                let is_big_endian = header.type_descriptor.as_string().is_some_and(|text| text.starts_with('>'));
                let decode = if is_big_endian { f16::from_be_bytes } else { f16::from_le_bytes };
                bytes.as_chunks().0.iter().map(|&pair| convert(decode(pair).into())).collect()
            }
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
        let mut entry = self.zip.by_index(index).map_err(|cause| damaged(name, cause))?;
        self.checksum.update(&entry.crc32().to_le_bytes());
        let (header, mut bytes) = (Header::from_reader(&mut entry).map_err(|cause| damaged(name, cause))?, Vec::new());
        // A damaged file may unpack to more than it states.
        entry.take(self.bytes).read_to_end(&mut bytes).map_err(|cause| damaged(name, cause))?;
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
