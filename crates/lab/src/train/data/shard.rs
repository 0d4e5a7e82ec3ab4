//! One file of training data, checked as far as can be without the rules. `docs/data.md` specifies it.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::archive::{Archive, Array};
use crate::game::Unit;
use crate::input::excerpt;
use crate::{Error, Result, store};

pub const SHARD_VERSION: u32 = 1;
pub(super) const ARRAYS: [&str; 6] = ["observations", "values", "policies", "masks", "positions", "metadata"];
pub(super) const LARGEST_DATA: u64 = 16 << 30;
/// A certain win has no finite margin, so it is learned as the margin with this expected result.
const SUREST_RESULT: f32 = 0.95;
/// No game has a larger margin or more points.
const LARGEST_VALUE: f32 = 1e9;

/// What a shard must fit.
pub struct Expected {
    pub spec: String,
    pub shape: [usize; 3],
    pub actions: usize,
    /// The model's.
    pub unit: Unit,
}

/// Each array is flat, with a row for each value.
pub struct Shard {
    /// As the model learns them: margins or points if those are its unit, and else results.
    pub values: Vec<f32>,
    pub observations: Vec<bool>,
    pub masks: Option<Vec<bool>>,
    pub policies: Option<Vec<f32>>,
    pub positions: Option<Vec<String>>,
    pub checksum: crc32fast::Hasher,
}

/// The `.npz` files in a folder, by name, or the one file that `path` is.
pub fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let is_folder = path.metadata().map_err(|cause| Error::reading(path, cause))?.is_dir();
    let is_shard = |file: &PathBuf| {
        let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npz"))
    };
    let mut files: Vec<PathBuf> = match is_folder {
        true => store::entries(path).map(|entry| entry.path()).filter(is_shard).collect(),
        false => vec![path.into()],
    };
    files.sort();
    if files.is_empty() {
        return Err(Error::input(format!(
            "{} holds no .npz file; name the folder that has the shards",
            path.display()
        )));
    }
    Ok(files)
}

impl Shard {
    pub fn read(path: &Path, expected: &Expected) -> Result<Self> {
        let mut archive = Archive::open(path)?;
        let missing = |name: &str| Error::input(format!("it has no array `{name}`, which every shard needs"));
        let values = archive.numbers("values", |number| number as f32)?.ok_or_else(|| missing("values"))?;
        let are_margins = Metadata::read(&mut archive)?.has_margins(expected.unit)?;
        let rows = values.shape.first().copied().unwrap_or(1);
        let fit = Fit { rows, spec: &expected.spec };
        let mut values = fit.elements("values", values, &[])?;
        convert(&mut values, are_margins, expected.unit)?;
        let observations = fit.flags(&mut archive, "observations", &expected.shape)?;
        let masks = fit.flags(&mut archive, "masks", &[expected.actions])?;
        let policies = archive.numbers("policies", |number| number as f32)?;
        Ok(Self {
            values,
            observations: observations.ok_or_else(|| missing("observations"))?,
            masks,
            policies: policies.map(|array| fit.elements("policies", array, &[expected.actions])).transpose()?,
            positions: archive.strings("positions")?.map(|array| fit.elements("positions", array, &[])).transpose()?,
            checksum: archive.checksum,
        })
    }
}

/// Checks the shapes of a shard's arrays.
struct Fit<'a> {
    rows: usize,
    spec: &'a str,
}

impl Fit<'_> {
    /// Sides of 1 make no difference, so values may be a column.
    fn elements<T>(&self, name: &str, array: Array<T>, row: &[usize]) -> Result<Vec<T>> {
        let (wanted, matters) = ([&[self.rows], row].concat(), |side: &&usize| **side != 1);
        if array.shape.iter().filter(matters).eq(wanted.iter().filter(matters)) {
            return Ok(array.elements);
        }
        let (found, rows, spec) = (array.shape, self.rows, self.spec);
        Err(Error::input(format!("`{name}` has the shape {found:?}; {rows} positions of {spec} need {wanted:?}")))
    }

    fn flags(&self, archive: &mut Archive, name: &str, row: &[usize]) -> Result<Option<Vec<bool>>> {
        let flag = |number: f64| (number == 0.0 || number == 1.0).then_some(number == 1.0);
        let Some(array) = archive.numbers(name, flag)? else { return Ok(None) };
        let flags = self.elements(name, array, row)?;
        match flags.iter().position(Option::is_none) {
            Some(at) => {
                let row = at / row.iter().product::<usize>();
                Err(Error::input(format!("row {row}: `{name}` must hold only zeros and ones")))
            }
            None => Ok(Some(flags.into_iter().map(|flag| flag == Some(true)).collect())),
        }
    }
}

/// A shard's `metadata`, which is empty if it has none.
#[derive(Default)]
pub(super) struct Metadata(Map<String, Value>);

impl Metadata {
    pub fn read(archive: &mut Archive) -> Result<Self> {
        let Some(array) = archive.strings("metadata")? else { return Ok(Self::default()) };
        let metadata = serde_json::from_str(&array.elements.concat())
            .map(Self)
            .map_err(|_| Error::input("`metadata` is no JSON object; write it with json.dumps"))?;
        let version = metadata.text("format_version").and_then(|version| version.parse().ok());
        store::check_version("the shard", version.unwrap_or(SHARD_VERSION.into()), SHARD_VERSION).map(|()| metadata)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.0.get(key).map(|value| value.as_str().map_or_else(|| value.to_string(), Into::into))
    }

    /// Whether the values are final margins. `unit` is the model's.
    fn has_margins(&self, unit: Unit) -> Result<bool> {
        let units: &[&str] = if unit == Unit::Points { &["points"] } else { &["result", "margin"] };
        match self.text("unit").map(|unit| unit.to_lowercase()) {
            Some(unit) if !units.contains(&unit.as_str()) => Err(Error::input(format!(
                "its `unit` is `{}`; in this game use {}",
                excerpt(&unit),
                units.join(" or ")
            ))),
            unit => Ok(unit.is_some_and(|unit| unit == "margin")),
        }
    }
}

/// From the shard's unit to the one in which a model of this unit learns.
fn convert(values: &mut [f32], are_margins: bool, unit: Unit) -> Result<()> {
    let are_results = !are_margins && unit != Unit::Points;
    for (row, value) in values.iter_mut().enumerate() {
        if !value.is_finite() || value.abs() > LARGEST_VALUE {
            return Err(Error::input(format!("row {row}: the value is {value}; use finite numbers below 1e9")));
        } else if are_results && value.abs() > 1.001 {
            return Err(Error::input(format!(
                "row {row}: the value is {value}; use results from -1 to 1, \
                 or for final margins add metadata='{{\"unit\": \"margin\"}}'"
            )));
        }
        *value = match unit {
            Unit::Margin { scale } if are_results => {
                scale * f64::from(value.clamp(-SUREST_RESULT, SUREST_RESULT)).atanh() as f32
            }
            Unit::Logit | Unit::Result if are_margins && *value != 0.0 => value.signum(),
            _ => *value,
        };
    }
    Ok(())
}
