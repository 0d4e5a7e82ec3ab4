//! A report's files in the programs that make a paper: rsvg-convert, pdflatex and pdftoppm.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use crate::command;

/// The program's output; `None`, with a note that the test is skipped, if it is not installed.
fn run(folder: &Path, program: &str, arguments: &[&str]) -> Option<Vec<u8>> {
    let Ok(output) = Command::new(program).args(arguments).current_dir(folder).output() else {
        std::io::stderr().write_all(format!("skipped: {program} is not installed\n").as_bytes()).unwrap();
        return None;
    };
    let said = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes)).concat();
    assert!(output.status.success(), "{program} {arguments:?}: {said}");
    Some(output.stdout)
}

/// The shares of a PDF's pixels that are white, dark and blue.
fn shares(folder: &Path, pdf: &str) -> Option<[f64; 3]> {
    let picture = run(folder, "pdftoppm", &["-scale-to", "400", pdf])?;
    let (pixels, _) = picture.splitn(4, |&byte| byte == b'\n').last().unwrap().as_chunks::<3>();
    let kinds: [fn(&[u8; 3]) -> bool; 3] = [
        |pixel| pixel.iter().all(|&part| part > 240),
        |pixel| pixel.iter().all(|&part| part < 70),
        |&[red, _, blue]| blue.saturating_sub(red) > 100,
    ];
    Some(kinds.map(|is| pixels.iter().filter(|pixel| is(pixel)).count() as f64 / pixels.len() as f64))
}

/// The shares of a figure as rsvg-convert draws its SVG, having checked that its PDF has the same.
fn drawn_alike(folder: &Path, stem: &str) -> Option<[f64; 3]> {
    run(folder, "rsvg-convert", &["--format", "pdf", "--output", "converted.pdf", &format!("{stem}.svg")])?;
    let (svg, pdf) = (shares(folder, "converted.pdf")?, shares(folder, &format!("{stem}.pdf"))?);
    assert!(svg.iter().zip(pdf).all(|(svg, pdf)| (svg - pdf).abs() < 0.04), "{stem}: {svg:?} {pdf:?}");
    Some(svg)
}

fn stems(folder: &Path, extension: &str) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter_map(|name| name.strip_suffix(extension).map(String::from)).collect()
}

fn play(out: &Path) {
    let players = ["random:name=[a_b] 50% & $x^2$ #1 {c} ~\\input{none}", "greedy:name=*é<>|日本", "greedy:by=gain"];
    let flags = ["eval", "--game", "othello:size=4", "--games", "10", "--out", out.to_str().unwrap(), "--player"];
    command::text(&[&flags[..], &players].concat());
}

#[test]
fn every_plot_is_drawn_in_colour_on_white_and_alike_as_svg_and_pdf() {
    let temp = tempfile::tempdir().unwrap();
    let (out, stored) = (temp.path().to_str().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/run-1"));
    play(&temp.path().join("match"));
    command::text(&["report", stored, &format!("{out}/match"), "--out", out]);
    let plots = temp.path().join("plots");
    assert!(stems(&plots, ".svg").len() > 6);
    for stem in stems(&plots, ".svg") {
        let Some([white, dark, blue]) = drawn_alike(&plots, &stem) else { return };
        assert!(white > 0.3 && dark < 0.02 && blue > 0.0, "{stem}: {white} {dark} {blue}");
    }
}

#[test]
fn a_position_is_drawn_with_its_pieces() {
    let temp = tempfile::tempdir().unwrap();
    let dark = |game: &str, moves: &str| {
        for name in ["position.svg", "position.pdf"] {
            command::text(&[
                "figure",
                "--force",
                "--game",
                game,
                "--moves",
                moves,
                "--out",
                temp.path().join(name).to_str().unwrap(),
            ]);
        }
        drawn_alike(temp.path(), "position").map(|[_, dark, _]| dark)
    };
    let (Some(two), Some(four)) = (dark("othello", ""), dark("othello", "f5")) else { return };
    assert!((1.4..2.1).contains(&(four / two)), "{two} {four}");
    assert!(dark("nim:heaps=3-4", "") > dark("nim:heaps=3-4", "a2"));
    dark("samegame:size=5", "");
    command::refused(&["figure", "--game", "nim", "--out", "position.png"], &[".svg or .pdf"]);
}

#[test]
fn pdflatex_compiles_every_table_and_plot_and_names_stay_text() {
    let temp = tempfile::tempdir().unwrap();
    play(temp.path());
    let mut body = String::new();
    body.extend(stems(&temp.path().join("tables"), ".tex").iter().map(|stem| format!("\\input{{tables/{stem}}}\n\n")));
    body.extend(
        stems(&temp.path().join("plots"), ".pdf").iter().map(|stem| format!("\\includegraphics{{plots/{stem}}}\n\n")),
    );
    let head = "\\documentclass{article}\\usepackage{graphicx}\\pdfpagewidth=20in\\begin{document}";
    fs::write(temp.path().join("paper.tex"), format!("{head}\n{body}\\end{{document}}\n")).unwrap();
    let Some(_) = run(temp.path(), "pdflatex", &["-halt-on-error", "-interaction=nonstopmode", "paper"]) else {
        return;
    };
    let Some(text) = run(temp.path(), "pdftotext", &["-layout", "paper.pdf", "-"]) else { return };
    let text = String::from_utf8(text).unwrap();
    assert!(
        ["against 2", "50% & $x", "input{none}", "Time for a move"].iter().all(|words| text.contains(words)),
        "{text}"
    );
}

#[test]
fn a_tables_csv_has_the_numbers_of_the_json_in_full() {
    let temp = tempfile::tempdir().unwrap();
    let flags =
        ["eval", "--game", "nim", "--player", "random:name==1+1", "greedy", "--out", temp.path().to_str().unwrap()];
    let pairing = &command::json(&flags)["pairings"][0];
    let mut reader = csv::Reader::from_path(temp.path().join("tables/head-to-head.csv")).unwrap();
    let row: std::collections::HashMap<String, String> = reader.deserialize().next().unwrap().unwrap();
    for (column, number) in
        [("Score", &pairing["score"]), ("Elo low", &pairing["elo_ci"][0]), ("Lost", &pairing["losses"])]
    {
        assert_eq!(row[column].parse().ok(), number.as_f64(), "{column}");
    }
    assert_eq!(row["Player"], "'=1+1");
}
