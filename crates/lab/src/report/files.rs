//! The figures and tables of a report, collected while its page is put together and then saved.

use std::collections::HashSet;
use std::path::Path;

use maud::{Markup, html};

use super::figure::{Chart, Figure, gnuplot};
use super::legend::Legend;
use super::page;
use super::table::Table;
use crate::Result;
use crate::store::{append, write_atomically};

const LONGEST_STEM: usize = 80;

#[derive(Default)]
pub(super) struct Files {
    /// What the names of the next files begin with: the folder that they are about, among several.
    pub prefix: String,
    pub legend: Legend,
    figures: Vec<Figure>,
    tables: Vec<(String, String, Table)>,
    taken: HashSet<String>,
}

impl Files {
    /// Keeps a figure and returns its card, or nothing if it has no data. `name` says what it shows.
    pub fn figure(&mut self, name: &str, title: &str, note: &str, mut chart: Chart) -> Markup {
        if !chart.keep_drawable() {
            return html! {};
        }
        for name in chart.names() {
            *name = self.legend.name(name);
        }
        let figure = Figure { stem: self.stem(name), title: title.into(), chart };
        let card = page::card(title, note, figure.inline());
        self.figures.push(figure);
        card
    }

    /// Keeps a table, which is named after its title, and returns its card.
    pub fn table(&mut self, title: &str, note: &str, table: Table) -> Markup {
        if table.rows.is_empty() {
            return html! {};
        }
        let stem = self.stem(title);
        let card = page::card(title, note, html! { (table) p.file { "tables/" (stem) ".tex" } });
        self.tables.push((stem, title.into(), table));
        card
    }

    /// A file name of letters, digits and dashes, which gnuplot and LaTeX take as it is.
    fn stem(&mut self, name: &str) -> String {
        let name = format!("{} {name}", self.prefix).to_ascii_lowercase();
        let words: Vec<&str> =
            name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let mut stem = words.join("-");
        stem.truncate(LONGEST_STEM);
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        names.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }

    /// Writes the page and its files. The gnuplot script is begun by the first page, and extended by later ones.
    pub fn save(&self, out: &Path, page: &str, html: &str, is_first_page: bool) -> Result<()> {
        // The page comes first, since it marks the rest as ours.
        write_atomically(&out.join(page), html.as_bytes())?;
        for figure in &self.figures {
            for (extension, bytes) in figure.files()? {
                write_atomically(&out.join(format!("plots/{}.{extension}", figure.stem)), &bytes)?;
            }
        }
        for (stem, title, table) in &self.tables {
            write_atomically(&out.join(format!("tables/{stem}.tex")), table.latex(title).as_bytes())?;
            write_atomically(&out.join(format!("tables/{stem}.csv")), &table.csv()?)?;
        }
        let write = if is_first_page { write_atomically } else { append };
        write(&out.join("plots/plot.gpi"), gnuplot::script(&self.figures).as_bytes())
    }
}
