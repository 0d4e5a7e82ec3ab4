//! The model file: safetensors, with what the tensors mean in its metadata. `docs/export.md`
//! specifies it.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use safetensors::SafeTensors;
use safetensors::tensor::TensorView;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::resnet::Net;
use super::sparse::Sparse;
use super::{Body, Info, Kind, Model, Tensor};
use crate::game::Unit;

use crate::{Error, Result};

/// Version 2 changed only dense heads, so a model with none is written as version 1.
const FORMAT_VERSION: u32 = 2;
const LARGEST_FILE: u64 = 2 << 30;

impl Model {
    pub fn tensors(&self) -> Vec<Tensor> {
        match &self.body {
            Body::Sparse(weights) => weights.tensors(),
            Body::Resnet(net) => net.tensors(),
        }
    }

    pub fn metadata(&self) -> BTreeMap<String, String> {
        let info = &self.info;
        let entries = [
            ("format_version", if self.has_head() { FORMAT_VERSION } else { 1 }.to_string()),
            ("game", info.plan.game.clone()),
            ("kind", info.kind.clone()),
            ("plan", serde_json::json!(info.plan).to_string()),
            ("unit", serde_json::json!(info.unit).to_string()),
            ("point_of_view", "player to move".into()),
            ("config", info.config.clone()),
            ("cost", serde_json::json!(info.cost).to_string()),
        ];
        let net = match &self.body {
            Body::Sparse(weights) => weights.shape().map(|shape| ("net", serde_json::json!(shape).to_string())),
            Body::Resnet(net) => Some(("net", serde_json::json!(net.shape).to_string())),
        };
        let probcut = self.probcut.as_deref().map(|fit| ("probcut", fit.to_json()));
        entries.into_iter().chain(net).chain(probcut).map(|(key, value)| (key.into(), value)).collect()
    }

    /// The contents of the file that [`save`](Self::save) writes.
    ///
    /// # Errors
    /// If the tensors cannot be encoded.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.to_bytes_of(&self.tensors())
    }

    /// A file with this model's metadata and these tensors.
    pub fn to_bytes_of(&self, tensors: &[Tensor]) -> Result<Vec<u8>> {
        let views = tensors.iter().map(|tensor| {
            TensorView::new(tensor.dtype, tensor.shape.clone(), &tensor.bytes).map(|view| (&tensor.name, view))
        });
        let views: std::result::Result<Vec<_>, _> = views.collect();
        let metadata = Some(self.metadata().into_iter().collect());
        views.and_then(|views| safetensors::serialize(views, metadata)).map_err(cannot_encode)
    }

    /// The contents of the file that [`load`](Self::load) would read.
    #[doc(hidden)]
    pub fn read_file(reference: &str) -> Result<Vec<u8>> {
        let path = super::locate::model_path(Path::new(reference))?;
        std::fs::read(&path).map_err(|cause| Error::reading(&path, cause))
    }

    /// Reads the contents of a model file.
    ///
    /// # Errors
    /// Damaged bytes, or those of a newer version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let info = info(bytes).map_err(|error| other_kind(bytes).map_or(error, not_a_model))?;
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let body = match kind(&info.kind)? {
            Kind::Pattern => Body::Sparse(Arc::new(Sparse::from_tensors(&file, None)?)),
            Kind::Nnue => Body::Sparse(Arc::new(Sparse::from_tensors(&file, Some(field(&metadata(bytes)?, "net")?))?)),
            Kind::Resnet => {
                Body::Resnet(Arc::new(Net::from_tensors(&file, field(&metadata(bytes)?, "net")?, info.unit)?))
            }
        };
        Ok(Self { probcut: probcut(&metadata(bytes)?)?, ..Self::new(info, body) })
    }
}

impl super::ProbCut {
    /// A model file with this fit. Its other metadata and its tensors stay, such as those that an export adds.
    pub fn added_to(&self, file: &[u8]) -> Result<Vec<u8>> {
        let mut metadata = metadata(file)?;
        metadata.insert("probcut".into(), self.to_json());
        let tensors = SafeTensors::deserialize(file).map_err(damaged)?.tensors();
        safetensors::serialize(tensors, Some(metadata)).map_err(cannot_encode)
    }
}

fn cannot_encode(cause: safetensors::SafeTensorError) -> Error {
    Error::failed(format!("cannot encode the model: {cause}"))
}

pub(super) fn read(path: &Path) -> Result<Model> {
    let unreadable = |cause| Error::reading(path, format!("{cause}; give a model file or a run folder"));
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    if length > LARGEST_FILE {
        return Err(Error::reading(path, format!("a model is at most {} GiB", LARGEST_FILE >> 30)));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
    Model::from_bytes(&bytes).map_err(|error| error.at(path.display()))
}

/// What a file that is no model is instead, if its start says.
fn other_kind(bytes: &[u8]) -> Option<&'static str> {
    let start = &bytes[..bytes.len().min(256)];
    let holds = |text: &[u8]| start.windows(text.len()).any(|window| window == text);
    match start {
        // The fields `ir_version` and `producer_name` of a ModelProto.
        [0x08, 1..=0x7f, 0x12, _, b'A'..=b'z', ..] => Some("an ONNX graph"),
        [b'P', b'K', 3, 4, ..] if holds(b"observations.npy") => Some("a shard of self-play data"),
        [b'P', b'K', 3, 4, ..] if holds(b".npy") => Some("a NumPy archive"),
        [b'P', b'K', 3, 4, ..] if holds(b"data.pkl") => Some("a PyTorch file"),
        [b'P', b'K', 3, 4, ..] => Some("a zip archive"),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some("a NumPy array"),
        [b'/', b'*', b' ', ..] => Some("a C header"),
        // A safetensors file starts with a length, which has zero bytes.
        [_, _, _, _, _, _, _, _, ..] if !start.contains(&0) && start.is_ascii() => Some("a text file"),
        _ => None,
    }
}

fn not_a_model(kind: &str) -> Error {
    Error::input(format!(
        "this is {kind}, not a model; give a .safetensors model or a run folder. \
         A network from another library plays through Python's `networks`"
    ))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("the file is cut off, damaged or not a model ({cause}); copy or train it again"))
}

fn metadata(bytes: &[u8]) -> Result<HashMap<String, String>> {
    Ok(SafeTensors::read_metadata(bytes).map_err(damaged)?.1.metadata().clone().unwrap_or_default())
}

/// Reads the header alone.
pub(super) fn info(bytes: &[u8]) -> Result<Info> {
    let metadata = metadata(bytes)?;
    let version: u32 = field(&metadata, "format_version")?;
    if version > FORMAT_VERSION {
        return Err(Error::input(format!(
            "the model has format version {version}, but this Plyground reads up to {FORMAT_VERSION}; upgrade it"
        )));
    }
    let kind = kind(metadata.get("kind").map_or("", String::as_str))?.to_string();
    let unit = field(&metadata, "unit")?;
    if matches!(unit, Unit::Margin { scale } if !(scale > 0.0 && scale.is_finite())) {
        return Err(damaged("metadata `unit`: the scale must be a number above zero"));
    }
    Ok(Info {
        kind,
        plan: field(&metadata, "plan")?,
        unit,
        config: metadata.get("config").cloned().unwrap_or_default(),
        cost: if metadata.contains_key("cost") { field(&metadata, "cost")? } else { Default::default() },
    })
}

fn probcut(metadata: &HashMap<String, String>) -> Result<Option<Arc<super::ProbCut>>> {
    match metadata.contains_key("probcut").then(|| field::<super::ProbCut>(metadata, "probcut")).transpose()? {
        Some(fit) if !fit.is_sound() => Err(damaged("metadata `probcut`: a number is out of range")),
        fit => Ok(fit.map(Arc::new)),
    }
}

fn kind(name: &str) -> Result<Kind> {
    let unknown = |error| Error::input(format!("the model's kind is not known: {error}"));
    Kind::deserialize(serde_json::Value::from(crate::input::excerpt(name))).map_err(unknown)
}

fn field<T: DeserializeOwned>(metadata: &HashMap<String, String>, key: &str) -> Result<T> {
    let text = metadata.get(key).ok_or_else(|| damaged(format!("its metadata has no `{key}`")))?;
    serde_json::from_str(text).map_err(|error| damaged(format!("metadata `{key}`: {error}")))
}
