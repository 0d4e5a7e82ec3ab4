//! Games to step through: a radio button for each ply, which `page.css` turns into a slider.

use maud::{Markup, html};

use super::board;
use crate::arena::SampleGame;
use crate::game::Diagram;

/// A board with more markup than this is left out, so that the page stays quick to open.
const LARGEST_BOARD: usize = 1 << 20;

/// Lets the slider be dragged. It is a report's only script, and all else works without it.
const DRAG: &str = "if (event.target.type == 'radio') {
  const plies = [...this.querySelectorAll('input')];
  const follow = ({ clientX }) => {
    const ply = plies.findLast((ply) => ply.getBoundingClientRect().left <= clientX) ?? plies[0];
    ply.checked = true;
    ply.focus();
  };
  follow(event);
  this.setPointerCapture(event.pointerId);
  this.onpointermove = follow;
  this.onlostpointercapture = () => (this.onpointermove = null);
}";

/// What a report may load and run. The hash is the SHA-256 of [`DRAG`], so no other script can run.
pub(crate) const CONTENT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; \
    script-src 'unsafe-hashes' 'sha256-ehl2s8jvGsvg1ZUmz3uoaqQjtzeJdScyI7T5vPCSn1Y='";

/// The games of one page.
#[derive(Default)]
pub(super) struct Replays {
    games: usize,
    longest: usize,
}

impl Replays {
    /// A board with its controls. `diagrams` has one for each position, and `remarks` for each move; or they have none.
    pub fn add(&mut self, game: &SampleGame, diagrams: &[Diagram], remarks: &[String]) -> Markup {
        let SampleGame { positions, moves, opening_plies, .. } = game;
        let Some(last) = positions.len().checked_sub(1) else { return html! {} };
        let board = board::draw(diagrams, moves).filter(|svg| svg.0.len() <= LARGEST_BOARD);
        if board.is_none() && positions.iter().map(String::len).sum::<usize>() > LARGEST_BOARD {
            return html! { p.note { "Too large to draw. Its moves: " (moves.join(" ")) } };
        }
        self.games += 1;
        self.longest = self.longest.max(last);
        let game = self.games;
        // A game that takes pieces away ends on a bare board, so it opens at its start.
        let shown = if let [Diagram::Stones(..), ..] = diagrams { last } else { 0 };
        let caption = |ply: usize| match ply.checked_sub(1).and_then(|index| moves.get(index)) {
            Some(name) => format!("{ply} of {last}: {name}{}", if ply <= *opening_plies { " (opening)" } else { "" }),
            None => "start".into(),
        };
        let id = |ply: usize| format!("g{game}-{ply}");
        html! { .game role="radiogroup" onpointerdown=(DRAG) {
            @for (ply, position) in positions.iter().enumerate() {
                input type="radio" name={ "g" (game) } id=(id(ply)) aria-label=(caption(ply)) checked[ply == shown];
                p.step {
                    label for=(id(0)) { "«" } label for=(id(ply.saturating_sub(1))) { "‹" }
                    span {
                        (caption(ply))
                        // A game with no diagrams is still readable as text.
                        @if board.is_none() { small { (position) } }
                        @if let Some(remark) = ply.checked_sub(1).and_then(|at| remarks.get(at)) { small { (remark) } }
                    }
                    label for=(id(last.min(ply + 1))) { "›" } label for=(id(last)) { "»" }
                }
            }
            (board.unwrap_or_default())
        } }
    }

    /// The rules that tell each board which ply is chosen.
    pub fn style(&self) -> String {
        let rule = |ply: usize| format!("input:nth-of-type({}):checked~svg{{--ply:{ply}}}", ply + 1);
        (0..=self.longest).map(rule).collect()
    }
}
