//! `plyground play`

mod board;

use std::io::{BufRead, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, SystemTime};

use super::Context;
use super::output::{log, print};
use super::records::save;
use crate::jobs::play::{self, Opponent, Scene};
use crate::jobs::{self, Analysis, GameRecord, Setup};
use crate::records::Format;
use crate::store::OutFile;
use crate::{Error, Result, Stop};

const MOVE_TIME: Duration = Duration::from_millis(500);
const LONGEST_LINE: u64 = 4096;
/// How often a wait for the person looks for Ctrl-C.
const TICK: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub(super) struct Args {
    /// The game, like othello or gomoku:size=10
    #[arg(long)]
    game: String,
    /// The opponent, like alphabeta:depth=2, or human for two people [default: the shipped model]
    #[arg(long)]
    player: Option<String>,
    /// Take the second player's side
    #[arg(long)]
    second: bool,
    /// Start from this position, in the game's notation
    #[arg(long, allow_hyphen_values = true)]
    position: Option<String>,
    /// Play these moves first, like "f5 d6 c3"
    #[arg(long, value_name = "LIST")]
    moves: Option<String>,
    /// The seed of all chance, such as a SameGame board [default: a new one]
    #[arg(long)]
    seed: Option<u64>,
    /// Write the game to this .pgn or .sgf file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    /// The threads for each of the computer's moves and hints
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = super::threads())]
    threads: usize,
}

/// A game in progress.
struct Session<'a> {
    context: &'a Context,
    setup: Setup,
    scene: Scene,
    /// The computer's seat, if it has one.
    computer: Option<usize>,
    /// The computer's spec. In a one-player game it plays the same board afterwards.
    player: String,
    /// The spec of the player that gives hints.
    hint_player: String,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let Context { games, .. } = context;
    let fresh = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| u64::from(time.subsec_micros()));
    let (moves, seed) = (args.moves.unwrap_or_default(), args.seed.unwrap_or_else(fresh));
    let setup = Setup { game: args.game, position: args.position, moves, seed };
    let scene = play::scene(games, &setup)?;
    let seats = scene.replay.returns.len();
    if args.second && seats == 1 {
        return Err(Error::input("this game has one player; leave out --second"));
    }
    let (hint_player, stand_in) =
        Opponent { threads: args.threads, ..Opponent::strongest(&scene, MOVE_TIME) }.spec(games, &setup)?;
    let two_people = args.player.as_deref().is_some_and(|player| player.trim().eq_ignore_ascii_case("human"));
    if args.player.is_none() && stand_in.is_some() {
        log("note: no shipped model fits this board, so the hand-written player stands in");
    }
    let player = args.player.filter(|_| !two_people).unwrap_or_else(|| hint_player.clone());
    let player = crate::players::with_threads(&player, args.threads)?;
    play::check_player(games, &setup, &player)?;
    let computer = (seats == 2 && !two_people).then_some(usize::from(!args.second));
    let mut session = Session { context, setup, scene, computer, player, hint_player };
    if let Some(out) = &args.out {
        // A game that cannot be written is refused before it is played.
        session.record()?.written(games, Format::of(out)?)?;
        context.catch_interrupts();
    }
    let out = args.out.map(|out| OutFile::claim(&out, args.force)).transpose()?;
    let played = session.play();
    if let Some(out) = out {
        save(context, &[session.record()?], out)?;
    }
    played?;
    if context.json { context.show(&session.scene.replay, |_| String::new()) } else { Ok(()) }
}

/// Reads on another thread, since a signal does not end a read, and Ctrl-C must still save the game.
fn read_line(stop: &Stop) -> Result<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut line = Vec::new();
        sender.send(std::io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line).map(|_| line))
    });
    loop {
        let read = receiver.recv_timeout(TICK);
        stop.check()?;
        match read {
            Ok(line) => return line.map_err(|cause| Error::failed(format!("cannot read the input: {cause}"))),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(Vec::new()),
        }
    }
}

impl Session<'_> {
    fn play(&mut self) -> Result<()> {
        let against = self.computer.map(|_| format!(" against {}", self.player)).unwrap_or_default();
        self.say(&format!("{}{against}, seed {}", self.scene.replay.game, self.setup.seed))?;
        if let Some(computer) = self.computer {
            self.say(&format!("You are {}.", self.name(1 - computer)))?;
        }
        let form = match self.scene.rows {
            _ if self.scene.chance => format!("like {}", self.scene.replay.legal.join(" or ")),
            0 => "a heap's letter and how many to take, like b2".into(),
            _ => "a cell, like b2".into(),
        };
        self.say(&format!("Type a move ({form}), or hint, undo, moves or quit."))?;
        while let Some(seat) = self.scene.replay.to_move {
            if let Some(pass) = self.scene.forced_pass().map(String::from) {
                self.say(&format!("{} has no move, and passes.", self.name(seat)))?;
                self.play_move(&pass)?;
            } else if self.computer == Some(seat) {
                self.play_move(&self.ask(&self.player)?.best)?;
                self.say(&format!("The computer plays {}.", self.last_move()))?;
            } else if !self.take_turn(seat)? {
                return self.say(format!("moves: {}", self.scene.replay.moves.join(" ")).trim_end());
            }
        }
        self.draw()?;
        self.say(&format!("moves: {}", self.scene.replay.moves.join(" ")))?;
        self.say(&self.verdict()?)
    }

    /// Asks until the position changes, and returns `false` if the person leaves instead.
    fn take_turn(&mut self, seat: usize) -> Result<bool> {
        self.draw()?;
        loop {
            let Some(line) = self.prompt(seat)? else { return Ok(false) };
            match line.trim_start_matches('\u{feff}').trim().to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" | "q" => return Ok(false),
                "moves" | "help" | "?" => {
                    self.say(&format!("Type hint, undo, quit, or one of: {}", self.scene.replay.legal.join(" ")))?;
                }
                "hint" => self.say(&format!("Try {}.", self.ask(&self.hint_player)?.best))?,
                "undo" if self.undo()? => return Ok(true),
                "undo" => self.say("There is nothing to undo.")?,
                name => match self.play_move(name) {
                    Ok(()) if self.scene.chance => {
                        return self.say(&format!("Played: {}.", self.last_move())).map(|()| true);
                    }
                    Ok(()) => return Ok(true),
                    Err(error) => self.say(&format!("{error}. Try again."))?,
                },
            }
        }
    }

    /// Plays one move. After an error the game is as it was.
    fn play_move(&mut self, name: &str) -> Result<()> {
        let played = &self.scene.replay.moves;
        let setup = Setup { moves: format!("{} {name}", played.join(" ")), ..self.setup.clone() };
        let scene = play::scene(&self.context.games, &setup)?;
        // The dice are not the player's to choose.
        if scene.replay.moves.len() != played.len() + 1
            || scene.chance
                && crate::game::split_moves(name).count() > 1
                && !self.scene.replay.legal.iter().any(|legal| legal.eq_ignore_ascii_case(name))
        {
            return Err(Error::input("Type one move at a time"));
        }
        (self.setup, self.scene) = (setup, scene);
        Ok(())
    }

    /// With any rolls that followed it.
    fn last_move(&self) -> &str {
        self.scene.replay.moves.last().map_or("", String::as_str)
    }

    /// Goes back to the last time that a person had a choice, if there was one.
    fn undo(&mut self) -> Result<bool> {
        let Scene { replay, movers, pass, .. } = &self.scene;
        let chosen = |&ply: &usize| Some(movers[ply]) != self.computer && Some(&replay.moves[ply]) != pass.as_ref();
        let Some(ply) = (0..movers.len()).rfind(chosen) else { return Ok(false) };
        self.setup.moves = replay.moves[..ply].join(" ");
        self.scene = play::scene(&self.context.games, &self.setup)?;
        Ok(true)
    }

    fn record(&self) -> Result<GameRecord> {
        let name = |seat| if self.computer == Some(seat) { self.player.clone() } else { String::new() };
        Ok(GameRecord { players: [0, 1].map(name), ..GameRecord::new(&self.context.games, self.setup.clone())? })
    }

    fn ask(&self, player: &str) -> Result<Analysis> {
        let Context { games, stop, .. } = self.context;
        let question = jobs::Question { player, threads: 1, explain: false };
        Ok(jobs::analyze_with(games, std::slice::from_ref(&self.setup), question, &mut |_| {}, stop)?.remove(0))
    }

    fn verdict(&self) -> Result<String> {
        let returns = &self.scene.replay.returns;
        Ok(match (&returns[..], returns.iter().position(|&result| result > 0), self.computer) {
            (&[points], ..) if self.scene.chance => format!("You scored {points}."),
            (&[points], ..) => {
                let rival = play::solo_score(&self.context.games, &self.setup, &self.player, &self.context.stop)?;
                format!("You scored {points}. On the same board, {} scores {rival}.", self.player)
            }
            (_, None, _) => "It is a draw.".into(),
            (_, Some(winner), None) => format!("{} wins.", self.name(winner)),
            (_, winner, computer) if winner == computer => "The computer wins.".into(),
            _ => "You win!".into(),
        })
    }

    fn name(&self, seat: usize) -> &'static str {
        if self.scene.rows == 0 { ["Player 1", "Player 2"][seat] } else { ["X", "O"][seat] }
    }

    fn draw(&self) -> Result<()> {
        // This heeds `NO_COLOR`, and turns escape codes on in a Windows console.
        let colour = self.is_terminal() && console::colors_enabled();
        self.say(&format!("\n{}", board::draw(&self.scene, colour)))
    }

    /// The next line, or `None` at the end of the input.
    fn prompt(&self, seat: usize) -> Result<Option<String>> {
        let prompt = if self.scene.replay.returns.len() == 1 { "Your" } else { &format!("{}'s", self.name(seat)) };
        if self.is_terminal() {
            write!(std::io::stdout(), "{prompt} move: ").and_then(|()| std::io::stdout().flush()).ok();
        } else {
            self.say(&format!("{prompt} move:"))?;
        }
        let line = read_line(&self.context.stop)?;
        if line.len() as u64 == LONGEST_LINE {
            return Err(Error::input(format!(
                "a line of input has {LONGEST_LINE} bytes or more; type one move a line"
            )));
        }
        Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into()))
    }

    fn is_terminal(&self) -> bool {
        !self.context.json && std::io::stdout().is_terminal()
    }

    /// Under `--json`, stdout is kept for the final position.
    fn say(&self, text: &str) -> Result<()> {
        if self.context.json {
            log(text);
            return Ok(());
        }
        print(text)
    }
}
