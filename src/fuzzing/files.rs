//! Files that users write, and files of ours that may have been damaged.

use plyground_lab::records::Format;
use plyground_model::train::config::Config;
use plyground_model::train::state::State;

use super::{reaches_out, split_line, temporary, text};
use crate::arena::{Book, Contest, MatchSettings, OpeningSource};
use crate::dynamic::ValueSource;
use crate::game::{Game, Stream};
use crate::games::{GameTask, dispatch};
use crate::input::ConfigText;
use crate::jobs::{EvalSettings, GameRecord, Games, RecordFile, evaluate, inspect, read_records};
use crate::model::Model;
use crate::{Error, Stop};

/// A game's spec, and then a file of games, openings or positions in any form.
pub fn openings(data: &[u8]) -> bool {
    let (spec, lines) = split_line(data);
    let games = Games::built_in();
    let Ok(game) = games.open(&spec) else { return false };
    let file = temporary(lines);
    let book =
        Book::new(game.as_ref(), &OpeningSource::File(file.path().into(), None), 1, Stream::Openings, &Stop::new());
    let read = |file: RecordFile, game| {
        let mut records = Vec::new();
        read_records(&games, &file, game, 1, &mut |record| {
            records.push(record);
            Ok(())
        })?;
        Ok::<_, Error>(records)
    };
    let Ok(records) = RecordFile::open(file.path(), None).and_then(|file| read(file, Some(&spec))) else {
        return false;
    };
    // Whatever is read can be written, and reads back as the same game.
    for (record, format) in records.iter().flat_map(|record| [(record, Format::Pgn), (record, Format::Sgf)]) {
        let Ok(text) = record.written(&games, format) else { continue };
        let again = RecordFile::from_bytes("ours", text.clone().into(), None).and_then(|file| read(file, None));
        let board = |record: &GameRecord| record.replay.position.split(' ').next().map(String::from);
        assert_eq!(again.map(|again| again.iter().map(board).collect()), Ok(vec![board(record)]), "{text}");
    }
    book.is_ok() || records.iter().all(|record| record.replay.over)
}

/// A model file's header on one line, and then bytes that are repeated to fill its tensors.
pub fn models(data: &[u8]) -> bool {
    const MOST_BYTES: u64 = 1 << 16;
    let (header, filling) = split_line(data);
    let tensors: serde_json::Map<_, _> = serde_json::from_str(&header).unwrap_or_default();
    let length = tensors.values().filter_map(|tensor| tensor["data_offsets"][1].as_u64()).max().unwrap_or(0);
    let mut file = [&(header.len() as u64).to_le_bytes(), header.as_bytes()].concat();
    file.extend(filling.iter().cycle().take(length.min(MOST_BYTES) as usize));
    let Ok(model) = Model::from_bytes(data).or_else(|_| Model::from_bytes(&file)) else { return false };
    inspect(&model);
    let Ok(env) = Games::built_in().open(&model.info().plan.game).map(|game| game.start()) else { return false };
    env.game()
        .guide(ValueSource::Model(&model))
        .is_ok_and(|mut guide| guide.evaluate(&*env, &env.moves(), &mut Vec::new()).is_ok())
}

/// A config of `train` or of `eval`.
pub fn configs(data: &[u8]) -> bool {
    struct Features<'a>(&'a Config);
    impl GameTask for Features<'_> {
        type Output = bool;

        fn run<G: Game>(self, game: G) -> bool {
            game.patterns(&self.0.plan(game.spec())).is_ok()
        }
    }
    let source = ConfigText { origin: "the config".into(), text: text(data) };
    if reaches_out(&source.text) {
        return false;
    }
    if let Some(config) = Config::parse(&source).ok().filter(|config| config.check().is_ok()) {
        let stored = ConfigText { text: config.to_toml().expect("a checked config can be stored"), ..source };
        assert_eq!(Config::parse(&stored).as_ref(), Ok(&config));
        return dispatch(&config.game, Features(&config)) == Ok(true);
    }
    // Stopped from the start, a match checks its settings and plays nothing.
    let (games, stop) = (Games::built_in(), Stop::new());
    stop.raise();
    let Ok(mut settings) = source.parse::<EvalSettings>() else { return false };
    (settings.threads, settings.games) = (Some(1), settings.games.map(|games| games.min(2)));
    evaluate(&games, &settings, &mut |_| {}, &stop) == Err(Error::Interrupted)
}

/// The records of a match, without their header.
pub fn records(data: &[u8]) -> bool {
    let (game, stop) = (Games::built_in().open("othello:size=4").expect("a built-in game"), Stop::new());
    let players = ["greedy", "random"].map(String::from);
    let contest = Contest::new(game.as_ref(), &players, MatchSettings::new(0, 1, 1)).expect("built-in players");
    let book = Book::new(game.as_ref(), &OpeningSource::Default, 1, Stream::Openings, &stop).expect("usual openings");
    let file = temporary(&[format!("{}\n", serde_json::json!(contest.header(&book))).as_bytes(), data].concat());
    contest.run(&book, Some(file.path()), &mut |_| {}, &stop).is_ok_and(|evaluation| evaluation.games > 0)
}

/// A checkpoint without its checksum, which is then made right.
pub fn checkpoints(data: &[u8]) -> bool {
    matches!(State::decode(&[data, &crc32fast::hash(data).to_le_bytes()].concat()), Ok(Some(_)))
}
