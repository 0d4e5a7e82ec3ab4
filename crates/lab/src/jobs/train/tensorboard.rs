//! A run's measurements as a TensorBoard event file: TFRecords, each holding an `Event` message.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use prost::Message;

use crate::Result;
use crate::store::{cannot_write, entries, write_atomically};
use crate::train::metrics::{Metrics, ScoreKind};

/// TensorBoard reads the files whose names contain `tfevents`, in the order of their names.
const PREFIX: &str = "events.out.tfevents.plyground";
/// `SessionLog.START`, which makes TensorBoard drop what earlier files say from the event's step on.
const START: u32 = 1;

/// The fields that we use of `tensorflow.Event`, `SessionLog`, `Summary` and `Summary.Value`.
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
    #[prost(message, optional, tag = "7")]
    session_log: Option<SessionLog>,
}

#[derive(Message)]
struct SessionLog {
    #[prost(uint32, tag = "1")]
    status: u32,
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
    /// Begins a new file, if one is `wanted` or the run has earlier ones. The first gets the `lines` so far.
    pub fn begin(run: &Path, wanted: bool, lines: &[Metrics]) -> Result<Option<Self>> {
        let number = |name: &str| Some(name.strip_prefix(PREFIX)?.trim_start_matches('.').parse().unwrap_or(0_u32));
        let latest = entries(run).filter_map(|entry| number(entry.file_name().to_str()?)).max();
        if !wanted && latest.is_none() {
            return Ok(None);
        }
        let (written, unwritten) = lines.split_at(if latest.is_some() { lines.len() } else { 0 });
        let version = Event { wall_time: now(), file_version: Some("brain.Event:2".into()), ..Event::default() };
        // A run that was killed has written events past its checkpoint.
        let (step, session_log) = (written.last().map_or(0, |line| line.games + 1), Some(SessionLog { status: START }));
        let start = Event { wall_time: now(), step, session_log, ..Event::default() };
        let events = [version, start].into_iter().chain(unwritten.iter().map(event));
        let path = run.join(format!("{PREFIX}.{:06}", latest.unwrap_or(0).saturating_add(1)));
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
    Event { wall_time: now(), step: line.games, summary: Some(Summary { values }), ..Event::default() }
}

/// The length and the message, each followed by its masked checksum.
fn record(event: &Event) -> Vec<u8> {
    let checksum = |bytes: &[u8]| crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes();
    let message = event.encode_to_vec();
    let length = (message.len() as u64).to_le_bytes();
    [&length[..], &checksum(&length), &message, &checksum(&message)].concat()
}
