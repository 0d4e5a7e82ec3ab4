//! The formats and their names.

use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;

use serde::Serialize;

use crate::input::unknown;
use crate::{Error, Result};

/// A file format for weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// The model file itself, which loads back as a model.
    Safetensors,
    /// NumPy's archive of arrays.
    Npz,
    /// A graph from observations to the value and the prior's logits.
    Onnx,
    /// A C99 header with the value's weights and a function that evaluates a board.
    C,
}

impl Format {
    const ALL: [Self; 4] = [Self::Safetensors, Self::Npz, Self::Onnx, Self::C];

    /// The name that `--format` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Safetensors => "safetensors",
            Self::Npz => "npz",
            Self::Onnx => "onnx",
            Self::C => "c",
        }
    }

    /// The format that a file's extension stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        let header = ["h", "hpp"].iter().any(|known| known.eq_ignore_ascii_case(extension));
        if header { Some(Self::C) } else { extension.parse().ok() }
    }

    pub fn names() -> Vec<&'static str> {
        Self::ALL.map(Self::name).into()
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| unknown("format", text, &Self::names()))
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
