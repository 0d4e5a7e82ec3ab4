//! A table as a LaTeX `tabular` that needs no package.

use super::{Cell, Table};
use crate::report::text::one_line;

impl Table {
    pub fn latex(&self, title: &str) -> String {
        let is_numeric = |column: usize| self.rows.iter().any(|row| row[column].point.is_some());
        let columns: String =
            (0..self.headings.len()).map(|column| if is_numeric(column) { 'r' } else { 'l' }).collect();
        let cell = |cell: &Cell| match cell.interval() {
            Some([low, high]) => format!("{} [{low}, {high}]", cell.text),
            None => cell.text.clone(),
        };
        let line =
            |texts: Vec<String>| texts.iter().map(|text| escape(text)).collect::<Vec<_>>().join(" & ") + " \\\\\n";
        let body: String = self.rows.iter().map(|row| line(row.iter().map(cell).collect())).collect();
        format!(
            "% {}. Intervals are 95%.\n\\begin{{tabular}}{{{columns}}}\n\\hline\n{}\\hline\n{body}\\hline\n\\end{{tabular}}\n",
            escape(title),
            line(self.headings.clone())
        )
    }
}

/// Text that pdflatex prints as it stands, with `?` for a character that its default fonts lack.
fn escape(text: &str) -> String {
    let command = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '"' => r#"\texttt{"}"#.into(),
        '<' | '>' | '|' => format!("${c}$"),
        '−' => "$-$".into(),
        'µ' => r"$\mu$".into(),
        '×' => r"$\times$".into(),
        '…' => r"\dots{}".into(),
        '–' => "--".into(),
        'Ð' | 'Þ' | 'ð' | 'þ' | '÷' => "?".into(),
        // Braces stop ligatures such as `--`.
        '-' | '`' => format!("{{{c}}}"),
        ' '..='~' | 'À'..='ÿ' => c.into(),
        _ => "?".into(),
    };
    // The `\\` that ends the row before would take a leading `[` or `*` for its own.
    let guard = if text.trim_start().starts_with(['[', '*']) { "{}" } else { "" };
    guard.to_owned() + &one_line(text).chars().map(command).collect::<String>()
}
