//! A model's value and prior as one C99 header.
//!
//! Its parts say `prefix_` and `PREFIX_`, which become the file's name, so that a program can hold
//! several models.

mod nnue;

use safetensors::Dtype;

use super::ExportSource;
use crate::game::Unit;
use crate::model::sparse::Sparse;
use crate::model::{Body, Tensor};
use crate::portable::{c_array, c_constants};

/// C99 tells identifiers apart by their first 63 characters, and the header adds up to 20.
const LONGEST_PREFIX: usize = 40;

/// `None` if the game cannot give this model's features in C.
pub(super) fn encode(exported: &ExportSource, name: &str) -> Option<String> {
    let (tensors, [_, rows, cols]) = (exported.model.tensors(), exported.observation);
    let (constants, functions) = match exported.model.body() {
        Body::Sparse(weights) if weights.net.is_some() => nnue::source(exported, weights.shape()?)?,
        Body::Sparse(weights) => pattern_source(exported, weights)?,
        Body::Resnet(_) => return None,
    };
    let code = format!(
        "#ifndef PREFIX_MODEL_H\n#define PREFIX_MODEL_H\n\n#include <stdint.h>\n\n{}{constants}#define PREFIX_SCALE {}\n\n{}\n{functions}\n#endif\n",
        c_constants(&[("ROWS", rows), ("COLS", cols)]),
        float(exported.portable.as_ref().map_or(1.0, |portable| portable.scale())),
        tensors.iter().map(array).collect::<String>(),
    );
    let prefix = identifier(name);
    let code =
        code.replace("prefix_", &format!("{prefix}_")).replace("PREFIX_", &format!("{}_", prefix.to_uppercase()));
    Some(introduction(exported, &prefix) + &code)
}

/// A pattern model's constants and functions.
fn pattern_source(exported: &ExportSource, weights: &Sparse) -> Option<(String, String)> {
    let (portable, form) = (exported.portable.as_ref()?, weights.form()?);
    let sizes = [
        ("STAGES", form.stages()),
        ("TABLES", form.tables),
        ("FEATURES", form.features),
        ("GROUPS", form.groups()),
        ("UNITS", form.width),
        ("WIDTH", form.groups() * form.width),
    ];
    let (reader, follower) = (portable.c_reader()?, portable.c_follower(&weights.stages[0].table.weights));
    Some((c_constants(&sizes), format!("{}\n{reader}{follower}", include_str!("weights.h"))))
}

fn introduction(exported: &ExportSource, prefix: &str) -> String {
    let meaning = match exported.model.info().unit {
        Unit::Margin { scale } => format!("the final margin; the expected result is tanh(value / {scale})"),
        Unit::Logit => "a logit; the expected result, from -1 to 1, is tanh(value)".into(),
        Unit::Result => "the expected result, from -1 to 1".into(),
        Unit::Points => "the points still to come".into(),
    };
    let meaning = match exported.model.info().plan.afterstates {
        true => {
            meaning
                + ".\n * Give it the board just after a move, before chance has acted; its value leaves out that move's points"
        }
        false => meaning,
    };
    // Nothing that is left can end a comment, join two lines or form a trigraph.
    let plain = |c: char| if c.is_ascii_alphanumeric() || ":=,.-_ ".contains(c) { c } else { '_' };
    let codes: String = codes(exported).iter().map(|line| format!(" * {line}\n")).collect();
    let game: String = exported.game.chars().map(plain).collect();
    format!(
        "/* A learned evaluation for {game}, exported by Plyground. C99 or C++; it needs no library.
 *
 *     float value = {prefix}_evaluate(board);
 *
 * `board` has a byte for each cell, row by row from the top left. No other code is allowed than these:
{codes} * The game must be unfinished, and the value is for the player to move.
 * It is {meaning}.
 * The functions are at the end of this file, with those for the prior and for following moves by difference.
 * Include it in one source file only, since each gets a copy of the tables.
 */
"
    )
}

/// Lines that say what the bytes of a board mean in this game.
fn codes(exported: &ExportSource) -> Vec<String> {
    let planes = exported.planes;
    if exported.has_stones && planes == 2 {
        return vec![
            "    0 for an empty cell, 1 for the player to move and 2 for the opponent.".into(),
            "In a `position` they do not change with the turn: 1 and 2 are the players, and `mover` is one of them."
                .into(),
        ];
    }
    let mut lines = vec!["    0 where no plane of the game's observation marks the cell".into()];
    lines.push(match planes {
        1 => "    1 where its one plane does".into(),
        _ => format!("    1 to {planes} where only one does: 1 + that plane's number, from 0 to {}", planes - 1),
    });
    let overlaps = exported.overlaps.iter().zip(planes + 1..);
    lines.extend(overlaps.map(|(set, code)| format!("    {code} where just the planes {set:?} do")));
    if planes > 1 {
        lines.push("Any other set of planes counts as its first.".into());
    }
    lines.push("A `position` has the same codes, those of the mover's observation: pass 1 as `mover`.".into());
    lines
}

/// The definition of a tensor.
fn array(tensor: &Tensor) -> String {
    let name = format!("prefix_{}", tensor.name.trim_start_matches("value.").replace('.', "_"));
    match tensor.dtype {
        Dtype::I16 => c_array("int16_t", &name, integers(tensor)),
        _ => c_array("float", &name, tensor.bytes.as_chunks().0.iter().map(|&x| float(f32::from_le_bytes(x)))),
    }
}

fn integers(tensor: &Tensor) -> impl Iterator<Item = i16> {
    tensor.bytes.as_chunks().0.iter().map(|&x| i16::from_le_bytes(x))
}

/// The shortest literal that reads back as the same float.
fn float(value: f32) -> String {
    format!("{value:e}f")
}

/// A lower-case identifier that starts with a letter. C++ reserves those with two underscores in a row.
fn identifier(name: &str) -> String {
    let words: Vec<&str> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut identifier = words.join("_").to_lowercase();
    if !identifier.starts_with(|c: char| c.is_ascii_alphabetic()) {
        identifier.insert_str(0, "model_");
    }
    identifier.truncate(LONGEST_PREFIX);
    identifier.trim_end_matches('_').into()
}

#[cfg(test)]
mod tests {
    use super::identifier;

    #[test]
    fn any_file_name_gives_an_identifier() {
        let cases = [("Othello-v2", "othello_v2"), ("8x8", "model_8x8"), ("_a */ b(); ", "a_b"), ("五目", "model")];
        for (name, expected) in cases {
            assert_eq!(identifier(name), expected);
        }
    }
}
