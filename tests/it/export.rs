//! `export`, `inspect` and `predict`. That other programs read the files is checked in `tests/python`.

use std::collections::HashMap;
use std::fs;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde_json::json;
use tempfile::TempDir;

use crate::command::{json, refused, text};

/// A folder with `corners.safetensors`, written from `docs/export.md`: a corner is worth two discs.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let table: Vec<u8> = [-4i16, 0, 4].into_iter().flat_map(i16::to_le_bytes).collect();
        let step = 0.5f32.to_le_bytes();
        let tensors = [
            ("value.table", TensorView::new(Dtype::I16, vec![1, 3], &table).unwrap()),
            ("value.step", TensorView::new(Dtype::F32, vec![1], &step).unwrap()),
            ("prior.table", TensorView::new(Dtype::I16, vec![9], &[0; 18]).unwrap()),
            ("prior.step", TensorView::new(Dtype::F32, vec![1], &step).unwrap()),
        ];
        let metadata = [
            ("format_version", "1"),
            ("kind", "pattern"),
            ("plan", r#"{"game": "othello:rows=4,cols=4", "stages": 1, "tuples": [["a1"]]}"#),
            ("unit", r#"{"name": "margin", "scale": 4}"#),
            ("config", "# by hand \u{1b}[2J"),
            ("cost", r#"{"games": 7, "positions": 0, "seconds": 0, "cpu_seconds": 0}"#),
        ];
        let metadata = HashMap::from(metadata.map(|(key, value)| (key.to_owned(), value.to_owned())));
        let folder = Self(TempDir::new().unwrap());
        fs::write(folder.model(), safetensors::serialize(tensors, Some(metadata)).unwrap()).unwrap();
        folder
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn model(&self) -> String {
        self.path("corners.safetensors")
    }

    fn files(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }
}

#[test]
fn inspect_says_what_a_model_is_and_what_it_cost() {
    let folder = Folder::new();
    let found = json(&["inspect", &folder.model()]);
    assert_eq!((&found["game"], &found["kind"]), (&json!("othello:rows=4,cols=4"), &json!("pattern")));
    assert_eq!([&found["parameters"], &found["bytes"], &found["cost"]["games"]], [14, 32, 7]);
    let shown = text(&["inspect", &folder.model()]);
    assert!(shown.contains("7 games") && shown.contains("by hand") && !shown.contains('\u{1b}'), "{shown}");
}

#[test]
fn an_exported_safetensors_file_has_the_same_tensors_and_plays() {
    let folder = Folder::new();
    let out = folder.path("new/folder/copy.safetensors");
    let report = json(&["export", &folder.model(), "--out", &out]);
    let [before, after] = [&folder.model(), &out].map(|path| fs::read(path).unwrap());
    assert_eq!((&report["format"], &report["bytes"]), (&json!("safetensors"), &json!(after.len())));
    for (name, tensor) in SafeTensors::deserialize(&before).unwrap().tensors() {
        assert_eq!(SafeTensors::deserialize(&after).unwrap().tensor(&name).unwrap(), tensor);
    }
    let player = format!("alphabeta:depth=1,eval={out}");
    let found = json(&["analyze", "--game", "othello:size=4", "--moves", "b1", "--player", &player]);
    assert_eq!((&found["best"], &found["value"]), (&json!("a1"), &json!(2.0)));
}

#[test]
fn a_file_is_replaced_only_with_force() {
    let folder = Folder::new();
    let (model, out) = (folder.model(), folder.path("weights.npz"));
    fs::write(&out, "precious").unwrap();
    refused(&["export", &model, "--format", "npz", "--out", &out], &["weights.npz", "--force"]);
    assert_eq!(fs::read(&out).unwrap(), b"precious");
    text(&["export", &model, "--format", "NPZ", "--out", &out, "--force"]);
    let archive = zip::ZipArchive::new(fs::File::open(&out).unwrap()).unwrap();
    assert!(["value.table.npy", "tuples.cells.npy"].iter().all(|name| archive.index_for_name(name).is_some()));
    assert_eq!(folder.files(), 2);
}

#[test]
fn a_bad_export_is_refused_and_writes_nothing() {
    let folder = Folder::new();
    let (model, out, cut) = (folder.model(), folder.path("out.npz"), folder.path("cut.safetensors"));
    let bytes = fs::read(&model).unwrap();
    fs::write(&cut, &bytes[..bytes.len() - 1]).unwrap();
    refused(&["export", &model, "--format", "pickle", "--out", &out], &["safetensors", "npz", "onnx"]);
    refused(&["export", &model, "--out", &folder.path("out.bin")], &["--format"]);
    refused(&["export", &model, "--format", "npz", "--out", &model, "--force"], &["named as safetensors"]);
    refused(&["export", &model, "--format", "npz", "--out", &folder.path(""), "--force"], &["not a plain file"]);
    refused(&["export", &model, "--out", &out, "--game", "othello"], &["rows=4,cols=4"]);
    refused(&["export", &cut, "--out", &out], &["cut.safetensors", "cut off"]);
    refused(&["export", &folder.path("absent"), "--out", &out], &["absent"]);
    refused(&["export", "learned", "--out", &out], &["--game"]);
    refused(&["export", &model, "--format", "onnx", "--out", &folder.path("out.h")], &["named as c"]);
    refused(&["inspect", &cut], &["cut off"]);
    assert_eq!((folder.files(), fs::read(&model).unwrap()), (2, bytes));
}

#[test]
fn predict_gives_the_models_own_value_prior_and_features() {
    let folder = Folder::new();
    let found = json(&["predict", &folder.model(), "--moves", "b1 a1", "--inputs"]);
    // The opponent has one corner, and the other three are empty.
    assert_eq!((&found[0]["value"], &found[0]["features"]), (&json!(-2.0), &json!([0, 1, 1, 1])));
    assert_eq!((&found[0]["legal"], &found[0]["priors"][0]), (&json!(["a2", "d3", "c4"]), &json!(0.333_333_34)));
    assert!(text(&["predict", &folder.model(), "--moves", "b1 a1"]).contains("-2.000"));

    let listing = folder.path("positions.txt");
    fs::write(&listing, "b1 a1\r\n\r\n----/-OX-/-XO-/---- X\r\n").unwrap();
    let listed = json(&["predict", &folder.model(), "--positions", &listing]);
    assert_eq!(
        [&listed[0]["value"], &listed[1]["value"], &listed[0]["features"]],
        [&json!(-2.0), &json!(0.0), &json!(null)]
    );
}

#[test]
fn predict_refuses_finished_games_and_too_many_positions() {
    let folder = Folder::new();
    let model = folder.model();
    refused(&["predict", &model, "--position", "XXXX/XXXX/XXXX/XXXX O"], &["already over"]);
    refused(&["predict", &model, "--random", "1000000000000"], &["ask for 1 to"]);
    refused(&["predict", &model, "--random", "0"], &["ask for 1 to"]);
    refused(&["predict", &model, "--inputs"], &["--json"]);
}

#[test]
fn bad_tuples_in_a_config_are_refused_with_the_fix() {
    let folder = Folder::new();
    let out = folder.path("run");
    let train = |config: &str, setting: &str, words: &[&str]| {
        refused(&["train", config, "--out", &out, "--set", setting], words)
    };
    for tuple in [r#"["a1", "p1"]"#, r#"["a1", "A1"]"#, "[]"] {
        train("gomoku", &format!("model.tuples=[{tuple}]"), &["different cells", "a1 to o15"]);
    }
    let row = |row: usize| ('a'..='l').map(|col| format!("{col}{row}")).collect::<Vec<_>>();
    train("gomoku", &format!("model.tuples={:?}", (1..=7).map(row).collect::<Vec<_>>()), &["too large"]);
    train("samegame", &format!("model.tuples={:?}", [row(1)]), &["1 to 7 different cells"]);
    train("gomoku", "model.stages=3", &["list `tuples`"]);
    train("nim", r#"model.tuples=[["a1"]]"#, &["leave out `tuples`"]);
    assert_eq!(folder.files(), 1);
}
