//! The positions that games start from.

mod drawn;
mod file;

use std::path::PathBuf;

use drawn::Drawn;
use file::Listed;

use super::board::Board;
use crate::dynamic::DynGame;
use crate::game::{Action, Random, Stream};
use crate::input::{advice, excerpt};
use crate::{Error, Result, Spec, Stop};

const MOST_PLIES: usize = 2500;

/// Where openings come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum OpeningSource {
    /// The game's own rule.
    #[default]
    Default,
    /// Every game begins at the game's own start.
    None,
    /// Random plies: so many, or as many as the game's rule has.
    Drawn { plies: Option<usize>, balanced: bool },
    /// With its form, if the user chose one.
    File(PathBuf, Option<String>),
}

impl OpeningSource {
    /// The default for a game's spec as it was typed: a start that it names gets no opening on top.
    pub fn default_for(game: &str) -> Self {
        if Spec::parse("game", game).is_ok_and(|spec| spec.text("start").is_some()) {
            Self::None
        } else {
            Self::Default
        }
    }

    /// Reads `none`, `random[:PLIES]`, `balanced[:PLIES]` or a file's path.
    pub fn parse(text: &str) -> Result<Self> {
        let (kind, plies) = text.split_once(':').map_or((text, None), |(kind, plies)| (kind, Some(plies.trim())));
        let balanced = match kind.trim().to_lowercase().as_str() {
            "none" if plies.is_none() && !PathBuf::from(text).is_file() => return Ok(Self::None),
            "random" => false,
            "balanced" => true,
            _ if plies.is_some_and(|plies| plies.parse::<usize>().is_ok()) && !PathBuf::from(text).exists() => {
                let advice = advice(kind, &["random", "balanced"]);
                return Err(Error::input(format!("unknown kind of openings `{}`; {advice}", excerpt(kind))));
            }
            _ => return Ok(Self::File(text.into(), None)),
        };
        match plies.map(str::parse).transpose() {
            Ok(plies @ (None | Some(..=MOST_PLIES))) => Ok(Self::Drawn { plies, balanced }),
            _ => Err(Error::input(format!(
                "bad openings `{}`; write {kind}:PLIES with 0 to {MOST_PLIES} plies",
                excerpt(text)
            ))),
        }
    }
}

/// A start and the moves made from it.
#[derive(Clone, Debug)]
pub(super) struct Opening {
    start: Start,
    moves: Vec<Action>,
    /// The seed of the dice after it, which all games from this opening share.
    pub dice: u64,
}

#[derive(Clone, Debug)]
enum Start {
    /// The rules' own start, drawn with this generator.
    Drawn(Random),
    Position(String),
}

impl Opening {
    /// These moves from this position.
    pub fn at(position: String, moves: Vec<Action>) -> Self {
        Self { start: Start::Position(position), moves, dice: 0 }
    }

    /// Sets up the start alone, and returns the moves to play from it.
    pub fn begin(&self, board: &mut Board) -> Result<&[Action]> {
        match &self.start {
            Start::Drawn(random) => board.reset_to_first_draw(&mut random.clone()),
            Start::Position(position) => board.reset_to(position)?,
        }
        Ok(&self.moves)
    }
}

/// A numbered series of openings for one game, the distinct ones first. Drawn openings are found
/// when first asked for and then remembered, so matches that share a book share that work.
pub struct Book {
    kind: Kind,
    /// In a game with chance, what each opening's dice derive from.
    dice: Option<u64>,
    /// As results show it.
    pub(super) source: String,
    pub(super) notes: Vec<String>,
}

enum Kind {
    Drawn(Box<Drawn>),
    Listed(Listed),
}

/// One thread's board for finding openings.
pub(super) struct Scratch(Option<Board>);

impl Scratch {
    pub fn new() -> Self {
        Self(None)
    }
}

impl Book {
    /// # Errors
    /// A bad file, or balanced openings where there are none.
    pub fn new(arena: &dyn DynGame, source: &OpeningSource, seed: u64, stream: Stream, stop: &Stop) -> Result<Self> {
        let rule = arena.opening_rule();
        let dice = arena.facts().chance.then(|| Random::derived(seed, stream, u64::MAX).bits());
        let (plies, balanced) = match source {
            OpeningSource::Default => (rule.plies, rule.balanced),
            OpeningSource::None => (0, false),
            OpeningSource::Drawn { plies, balanced } => (plies.unwrap_or(rule.plies), *balanced),
            OpeningSource::File(path, form) => {
                let (listed, notes) = Listed::read(arena, path, form.as_deref(), seed, stream)?;
                return Ok(Self { kind: Kind::Listed(listed), dice, source: path.display().to_string(), notes });
            }
        };
        let drawn = Drawn::new(arena, plies, balanced, seed, stream)?;
        let mut notes = Vec::new();
        match drawn.get(0, false, &mut Scratch::new(), stop)? {
            Some((first, _)) if first.moves.len() < plies => {
                notes.push(format!("Games seldom last {plies} random plies, so openings may be shorter."));
            }
            Some(_) => {}
            None if *source == OpeningSource::Default => {
                let random = OpeningSource::Drawn { plies: Some(plies), balanced: false };
                let mut book = Self::new(arena, &random, seed, stream, stop)?;
                book.notes.push("No balanced opening was found, so the openings are random.".into());
                return Ok(book);
            }
            None => {
                return Err(Error::input(format!(
                    "no balanced opening of {plies} plies was found; try other plies, or the openings random:{plies}"
                )));
            }
        }
        let source = match source {
            OpeningSource::None => "none".into(),
            _ => format!("{}:{plies}", if balanced { "balanced" } else { "random" }),
        };
        Ok(Self { kind: Kind::Drawn(Box::new(drawn)), dice, source, notes })
    }

    /// The number of openings, if they come from a file.
    pub fn listed(&self) -> Option<u64> {
        match &self.kind {
            Kind::Drawn(_) => None,
            Kind::Listed(listed) => Some(listed.openings.len() as u64),
        }
    }

    /// What must be the same for a match to be resumed: a file counts by its openings, not its name.
    pub(super) fn identity(&self) -> String {
        match &self.kind {
            Kind::Drawn(_) => self.source.clone(),
            Kind::Listed(listed) => format!("file:{:08x}", listed.checksum),
        }
    }

    /// Opening `index`, and whether it repeats an earlier one because the distinct ones ran out.
    /// Unless `strict`, drawn openings past the first 100,000 are not checked for repeats, which
    /// keeps memory constant. With dice of its own, no opening repeats another.
    pub(super) fn get(&self, index: u64, strict: bool, scratch: &mut Scratch, stop: &Stop) -> Result<(Opening, bool)> {
        let (opening, repeat) = match &self.kind {
            Kind::Drawn(drawn) => {
                drawn.get(index, strict, scratch, stop)?.ok_or_else(|| Error::failed("no openings"))?
            }
            Kind::Listed(Listed { openings, distinct, .. }) => {
                (openings[(index % openings.len() as u64) as usize].clone(), index >= *distinct as u64)
            }
        };
        Ok(match self.dice {
            Some(seed) => (Opening { dice: Random::derived(seed, Stream::Dice, index).bits(), ..opening }, false),
            None => (opening, repeat),
        })
    }
}
