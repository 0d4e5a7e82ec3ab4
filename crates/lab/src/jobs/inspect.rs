//! What a model is, how large, and how it was trained.

use serde::Serialize;

use crate::model::{Info, Model, Tensor};

/// A description of a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The game that it was trained on.
    pub game: String,
    /// Its kind, features, unit, config and cost.
    #[serde(flatten)]
    pub info: Info,
    /// The numbers in all its tensors.
    pub parameters: usize,
    /// The size of all its tensors.
    pub bytes: usize,
    /// Its tensors.
    pub tensors: Vec<TensorInfo>,
}

/// One of a model's tensors.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TensorInfo {
    /// Its name in an export.
    pub name: String,
    /// The type of its elements as safetensors names it, like `I16`.
    pub dtype: String,
    /// Its shape.
    pub shape: Vec<usize>,
}

/// Describes `model`.
pub fn inspect(model: &Model) -> Inspection {
    let tensors = model.tensors();
    let describe = |tensor: &Tensor| TensorInfo {
        name: tensor.name.clone(),
        dtype: tensor.dtype.to_string(),
        shape: tensor.shape.clone(),
    };
    Inspection {
        game: model.info().plan.game.clone(),
        info: model.info().clone(),
        parameters: tensors.iter().map(|tensor| tensor.shape.iter().product::<usize>()).sum(),
        bytes: tensors.iter().map(|tensor| tensor.bytes.len()).sum(),
        tensors: tensors.iter().map(describe).collect(),
    }
}
