//! The report of `review`: for each game a graph of the value, a board to step through, and the moves.

use std::mem::take;
use std::path::{Path, PathBuf};

use maud::{Markup, html};

use super::figure::{Chart, Lines, Point, Series};
use super::files::Files;
use super::page;
use super::replay::Replays;
use super::table::{Cell, Table};
use crate::Result;
use crate::arena::SampleGame;
use crate::dynamic::DynGame;
use crate::game::Diagram;
use crate::numbers::fixed;
use crate::records::{GameReview, MoveReview, Opinion};
use crate::store::Claim;

/// A page is written when it has this many games, so that neither it nor our memory grows with the file.
const GAMES_ON_A_PAGE: usize = 20;

pub(crate) struct ReviewPages<'a> {
    out: &'a Path,
    /// The games on all pages.
    count: usize,
    sections: Vec<(String, Markup)>,
    files: Files,
    replays: Replays,
    _claim: Claim,
}

fn page_name(page: usize) -> String {
    if page == 1 { "review.html".into() } else { format!("review-{page}.html") }
}

impl<'a> ReviewPages<'a> {
    pub fn new(out: &'a Path, count: usize) -> Result<Self> {
        let _claim = super::claim::for_page(out, &page_name(1))?;
        Ok(Self { out, count, sections: Vec::new(), files: Files::default(), replays: Replays::default(), _claim })
    }

    pub fn first(&self) -> PathBuf {
        self.out.join(page_name(1))
    }

    /// Games must come in order. The last of a page writes it.
    pub fn add(&mut self, game: &GameReview, rules: &dyn DynGame) -> Result<()> {
        self.files.prefix = format!("game {}", game.number);
        let cards = [self.board(game, rules)?, self.graph(game)];
        let note = "Values are the mover's, and the loss is what the move gives away. The last two columns show the \
                    move that each evaluation prefers with no search, and its value.";
        let table = self.files.table("Moves", note, moves(game));
        let section = html! { p.verdict { (game.summary()) } (page::grid(cards, false)) (table) };
        self.sections.push((format!("Game {}", game.number), section));
        if self.sections.len() < GAMES_ON_A_PAGE && game.number < self.count {
            return Ok(());
        }
        let (page, pages) = (game.number.div_ceil(GAMES_ON_A_PAGE), self.count.div_ceil(GAMES_ON_A_PAGE));
        let (mut sections, files, replays) = (take(&mut self.sections), take(&mut self.files), take(&mut self.replays));
        let links = html! { nav {
            @if page > 1 { a href=(page_name(page - 1)) { "Earlier games" } }
            @if page < pages { a href=(page_name(page + 1)) { "Later games" } }
        } };
        sections.extend((pages > 1).then(|| (format!("Page {page} of {pages}"), links)));
        let text = page::document("Review", &format!("Estimates by {}", game.player), &replays, &sections);
        files.save(self.out, &page_name(page), &text, page == 1)
    }

    fn board(&mut self, game: &GameReview, rules: &dyn DynGame) -> Result<Markup> {
        let mut board = rules.start();
        let diagram = |position: &String| board.reset_to(position).ok().and_then(|()| board.diagram());
        let diagrams: Vec<Diagram> = game.positions.iter().map(diagram).collect::<Option<_>>().unwrap_or_default();
        let moves = game.moves.iter().map(|played| played.name.clone()).collect();
        let sample = SampleGame { positions: game.positions.clone(), moves, ..SampleGame::default() };
        let remarks: Vec<String> = game.moves.iter().map(remark).collect();
        Ok(page::card(&game.title(), &game.game, self.replays.add(&sample, &diagrams, &remarks)))
    }

    fn graph(&mut self, game: &GameReview) -> Markup {
        let solo = game.solo;
        let point = |ply: usize, value: f32| Point { x: ply as f64, y: value.into(), interval: None };
        let searched = game.graph.iter().enumerate().map(|(ply, &value)| point(ply, value)).collect();
        let mut series = vec![Series { name: "search, and solver".into(), colour: 0, points: searched }];
        for (index, name) in ["learned, no search", "hand-written, no search"].into_iter().enumerate() {
            let opinion = |(ply, played): (usize, &MoveReview)| {
                let value = [&played.learned, &played.handcrafted][index].as_ref()?.value;
                // A single player's values are points to come, and the graph is of totals.
                let so_far = if solo { game.graph[ply] - played.value } else { 0.0 };
                Some(point(ply, so_far + if played.mover == 0 { value } else { -value }))
            };
            let points = game.moves.iter().enumerate().filter_map(opinion).collect();
            series.push(Series { name: name.into(), colour: index + 1, points });
        }
        let y_label = if solo { "expected total" } else { "first player's expected result" }.into();
        let lines = Lines {
            x_label: "moves played".into(),
            y_label,
            level: (!solo).then_some(0.0),
            series,
            ..Lines::default()
        };
        self.files.figure("value", "The value through the game", "", Chart::Lines(lines))
    }
}

fn opinion_text(opinion: Option<&Opinion>) -> String {
    opinion.map_or("–".into(), |Opinion { best, value }| format!("{best} ({})", fixed((*value).into(), 2)))
}

/// What the board says under a move.
fn remark(played: &MoveReview) -> String {
    let loss = played.loss_text();
    let judgement = if played.loss > 0.0 { format!("Loses {loss} against {}", played.best) } else { "Best".into() };
    let [learned, written] = [&played.learned, &played.handcrafted].map(|opinion| opinion_text(opinion.as_ref()));
    format!("{judgement}{}. Learned: {learned}. Hand-written: {written}.", if played.exact { ", exactly" } else { "" })
}

fn moves(game: &GameReview) -> Table {
    let row = |(ply, played): (usize, &MoveReview)| {
        let number = |value: f32| Cell::number(fixed(value.into(), played.decimals()), value.into());
        vec![
            Cell::text(format!("{}. {}", ply + 1, played.name)),
            Cell::text(["first", "second"][played.mover]),
            Cell::text(&played.best),
            number(played.value),
            number(played.loss),
            Cell::text(if played.exact { "exact" } else { "" }),
            Cell::text(played.swing_text()),
            Cell::text(opinion_text(played.learned.as_ref())),
            Cell::text(opinion_text(played.handcrafted.as_ref())),
        ]
    };
    let headings = ["move", "player", "best", "value", "loss", "proof", "swing", "learned", "hand-written"];
    Table::new(&headings, game.moves.iter().enumerate().map(row))
}
