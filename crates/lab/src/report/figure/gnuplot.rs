//! Figures as gnuplot data files, and the script that turns them into JPEG and EPS.

use super::axis::Axis;
use super::drawing::Paint;
use super::{COLOURS, Chart, Figure, Lines, Point, Ranking, Scale, heat};
use crate::game::Grid;
use crate::report::text::{one_line, shorten};
use crate::train::metrics::HeatMap;

const PREAMBLE: &str = r#"# Run `gnuplot plot.gpi` in this folder to draw each .dat file as .jpg and .eps.
set encoding utf8
JPEG = "set terminal jpeg truecolor noenhanced size 1200,800 font 'sans,16' linewidth 1.5"
EPS = "set terminal epscairo noenhanced size 6in,4in font 'sans,12'"
"#;

/// Columns of numbers. Two blank lines part the series, as gnuplot's `index` expects.
pub(super) fn data(figure: &Figure) -> String {
    let comment = |text: &str| format!("# {}\n", one_line(text));
    let row = |x: f64, point: &Point| {
        let [y, low, high] = point.extent();
        format!("{x} {y} {low} {high}\n")
    };
    let mut text = comment(&figure.title);
    match &figure.chart {
        Chart::Lines(lines) => {
            text += &comment(&format!("{}, {}, low, high", lines.x_label, lines.y_label));
            for series in &lines.series {
                text += &comment(&series.name);
                text.extend(series.points.iter().map(|point| row(point.x, point)));
                text += "\n\n";
            }
        }
        Chart::Ranking(ranking) => {
            text += &comment(&format!("row, {}, low, high", ranking.label));
            for (at, (name, point)) in ranking.rows.iter().enumerate() {
                text += &(comment(name) + &row(at as f64, point));
            }
        }
        Chart::Heat(map) => {
            text += &comment("column, row, value");
            for (cell, value) in map.values.iter().enumerate() {
                text.extend(value.map(|value| format!("{} {} {value}\n", cell % map.cols, cell / map.cols)));
            }
        }
    }
    text
}

pub(in crate::report) fn script(figures: &[Figure]) -> String {
    let mut script = PREAMBLE.to_owned();
    for Figure { stem, title, chart } in figures {
        let (settings, plot) = match chart {
            Chart::Lines(chart) => lines(stem, chart),
            Chart::Ranking(chart) => ranking(stem, chart),
            Chart::Heat(map) => heat_map(stem, map),
        };
        script += &format!(
            "\nreset\nset title {}\nset tics nomirror out\nset border 3\n{settings}\
             eval JPEG\nset output '{stem}.jpg'\nplot {plot}\n\
             eval EPS\nset output '{stem}.eps'\nreplot\nunset output\n",
            quote(&shorten(title, 80))
        );
    }
    script
}

fn lines(stem: &str, lines: &Lines) -> (String, String) {
    let [x, y] = lines.axes();
    let mut settings = axis('x', &x, &lines.x_label) + &axis('y', &y, &lines.y_label);
    settings += "set grid ytics\nset key below Left reverse height 1\n";
    if let Some(level) = lines.level {
        let level = format!("first {level:?}");
        settings +=
            &format!("set arrow from graph 0, {level} to graph 1, {level} nohead front dashtype 2 linecolor 'gray'\n");
    }
    let (mut bands, mut curves) = (Vec::new(), Vec::new());
    for (index, series) in lines.series.iter().enumerate() {
        let source = format!("'{stem}.dat' index {index}");
        let colour = format!("linecolor rgb '{}'", colour(series.colour));
        if series.points.iter().any(|point| point.interval.is_some()) {
            bands.push(if series.points.len() < 2 || matches!(lines.x_scale, Scale::Names(_)) {
                format!("{source} using 1:2:3:4 with yerrorbars {colour} pointtype 0 notitle")
            } else {
                format!("{source} using 1:3:4 with filledcurves {colour} fillstyle transparent solid 0.15 notitle")
            });
        }
        let style = if series.points.len() > 40 { "lines" } else { "linespoints pointtype 7 pointsize 0.6" };
        let (dashes, name) = (series.colour / COLOURS + 1, quote(&shorten(&series.name, 70)));
        curves.push(format!("{source} using 1:2 with {style} {colour} linewidth 2 dashtype {dashes} title {name}"));
    }
    (settings, [bands, curves].concat().join(", \\\n     "))
}

fn ranking(stem: &str, ranking: &Ranking) -> (String, String) {
    let names = ranking.rows.iter().map(|(name, _)| shorten(name, 40)).collect();
    let settings = axis('x', &ranking.axis(), &ranking.label) + &downwards(names) + "set grid xtics\n";
    let style = format!("linecolor rgb '{}' linewidth 2 pointtype 7", colour(0));
    (settings, format!("'{stem}.dat' using 2:1:3:4 with xerrorbars {style} notitle"))
}

fn heat_map(stem: &str, map: &HeatMap) -> (String, String) {
    let [low, high] = heat::range(map);
    let columns = Axis::fit(&Scale::Names((0..map.cols).map(Grid::column_name).collect()), vec![0.0]);
    let cold = if map.signed { format!("-1 '{}', ", colour(1)) } else { String::new() };
    let settings = axis('x', &columns, "")
        + &downwards((1..=map.rows).map(|row| row.to_string()).collect())
        + &format!("set size ratio -1\nset cbrange [{low:?}:{high:?}]\n")
        + &format!("set palette defined ({cold}0 'white', 1 '{}')\n", colour(0));
    // `with image` refuses a board of one row, and cannot leave cells out.
    (
        settings,
        format!("'{stem}.dat' using 1:2:(0.5):(0.5):3 with boxxyerror fillstyle solid linecolor palette notitle"),
    )
}

fn colour(series: usize) -> String {
    format!("#{:06x}", Paint::Series(series).on_white())
}

fn axis(name: char, axis: &Axis, label: &str) -> String {
    let logarithmic = if axis.logarithmic { format!("set logscale {name}\n") } else { String::new() };
    format!(
        "{logarithmic}set {name}label {}\nset {name}range [{:?}:{:?}]\n{}",
        quote(&axis.caption(label)),
        axis.low,
        axis.high,
        tics(name, axis.ticks.iter().cloned())
    )
}

/// A y axis with a name for each row, the first at the top.
fn downwards(names: Vec<String>) -> String {
    let range = format!("set yrange [{}:-0.5]\n", names.len() as f64 - 0.5);
    range + &tics('y', names.into_iter().enumerate().map(|(row, name)| (row as f64, name)))
}

fn tics(name: char, ticks: impl Iterator<Item = (f64, String)>) -> String {
    // A tic's label is a format string.
    let tic = |(value, label): (f64, String)| format!("{} {value:?}", quote(&label.replace('%', "%%")));
    format!("set {name}tics ({})\n", ticks.map(tic).collect::<Vec<_>>().join(", "))
}

/// A string literal. Gnuplot runs what stands between backticks and expands `@name` before it reads
/// escapes, so both are written in octal.
fn quote(text: &str) -> String {
    let escapes = [('\\', r"\\"), ('"', "\\\""), ('`', r"\140"), ('@', r"\100")];
    format!("\"{}\"", escapes.into_iter().fold(one_line(text), |text, (c, escape)| text.replace(c, escape)))
}
