//! A run's measurements as a TensorBoard event file: TFRecords, each holding an `Event` message.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use prost::Message;

use crate::Result;
use crate::store::{cannot_write, write_atomically};
use crate::train::metrics::{Metrics, ScoreKind};

/// TensorBoard reads the files whose names contain `tfevents`.
const FILE: &str = "events.out.tfevents.plyground";

/// The fields that we use of `tensorflow.Event`, `Summary` and `Summary.Value`.
#[derive(Message)]
struct Event {
    #[prost(double, tag = "1")]
    wall_time: f64,
    #[prost(uint64, tag = "2")]
    step: u64,
    #[prost(string, optional, tag = "3")]
    file_version: Option<String>,
    #[prost(message, optional, tag = "5")]
    summary: Option<Summary>,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = "1")]
    values: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = "1")]
    tag: String,
    #[prost(float, optional, tag = "2")]
    simple_value: Option<f32>,
}

pub(super) struct EventFile(PathBuf);

impl EventFile {
    /// Writes the file anew with the `lines` so far, if it is `wanted` or the run already has one.
    pub fn open(run: &Path, wanted: bool, lines: &[Metrics]) -> Result<Option<Self>> {
        let path = run.join(FILE);
        if !wanted && !path.exists() {
            return Ok(None);
        }
        let version = Event { wall_time: now(), file_version: Some("brain.Event:2".into()), ..Event::default() };
        let events = [version].into_iter().chain(lines.iter().map(event));
        write_atomically(&path, &events.flat_map(|event| record(&event)).collect::<Vec<u8>>())?;
        Ok(Some(Self(path)))
    }

    /// Appends, since a running TensorBoard keeps the file open and would miss a replacement.
    pub fn add(&self, line: &Metrics) -> Result<()> {
        let file = File::options().append(true).create(true).open(&self.0);
        file.and_then(|mut file| file.write_all(&record(&event(line)))).map_err(|cause| cannot_write(&self.0, &cause))
    }
}

fn now() -> f64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

/// Its step is the number of games.
fn event(line: &Metrics) -> Event {
    let totals = [
        ("loss/value", line.value_loss),
        ("loss/prior", line.prior_loss),
        ("cost/cpu_seconds", Some(line.cpu_seconds)),
        ("cost/positions", Some(line.positions as f64)),
    ];
    let scores = line.scores.iter().map(|score| {
        let group = match score.kind {
            ScoreKind::Score => "score",
            ScoreKind::Points => "points",
            ScoreKind::Share => "share",
        };
        (format!("{group}/{}", score.name), score.value)
    });
    let values = totals.into_iter().filter_map(|(tag, value)| Some((tag.into(), value?))).chain(scores);
    let values = values.map(|(tag, value)| Scalar { tag, simple_value: Some(value as f32) }).collect();
    Event { wall_time: now(), step: line.games, file_version: None, summary: Some(Summary { values }) }
}

/// The length and the message, each followed by its masked checksum.
fn record(event: &Event) -> Vec<u8> {
    let checksum = |bytes: &[u8]| crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes();
    let message = event.encode_to_vec();
    let length = (message.len() as u64).to_le_bytes();
    [&length[..], &checksum(&length), &message, &checksum(&message)].concat()
}
