//! Each target on seeded mutations of its seeds.

use crate::game::Random;

const TRIALS: usize = 300;
/// What parsers stumble over.
const TOKENS: &[&str] = &[
    "0",
    "-1",
    "1e308",
    "NaN",
    "255",
    "65536",
    "4294967296",
    "18446744073709551615",
    "99999999999999999999",
    "é",
    "İ",
    "\u{feff}",
    "\0",
    "\n",
    "\r",
    " ",
    "\"",
    ",",
    ":",
    "=",
    "/",
    "-",
    "[",
    "]",
    "(",
    ")",
    "{",
    "\\",
    ";",
    "#",
    "pass",
    "zz99",
];

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    let start = random.below(bytes.len() + 1);
    let stretch = start..bytes.len().min(start + random.below(6));
    let new: Vec<u8> = match random.below(5) {
        0 => Vec::new(),
        1 => vec![random.bits() as u8],
        2 => bytes[stretch.clone()].repeat(2 + random.below(40)),
        3 => return bytes.truncate(start),
        _ => random.pick(TOKENS).into(),
    };
    bytes.splice(stretch, new);
}

fn survives(name: &str, target: fn(&[u8]) -> bool) {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/seeds").join(name);
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let seeds: Vec<Vec<u8>> = paths.iter().map(|path| std::fs::read(path).unwrap()).collect();
    for (path, seed) in paths.iter().zip(&seeds) {
        assert!(target(seed), "{} is refused", path.display());
    }
    let mut random = Random::new(1);
    for trial in 0..TRIALS {
        let mut input = seeds[trial % seeds.len()].clone();
        (0..=random.below(3)).for_each(|_| mutate(&mut input, &mut random));
        assert!(std::panic::catch_unwind(|| target(&input)).is_ok(), "on \"{}\"", input.escape_ascii());
    }
}

macro_rules! tests {
    ($($(#[$only:meta])* $target:ident),*) => {$(
        $(#[$only])*
        #[test]
        fn $target() {
            survives(stringify!($target), super::$target);
        }
    )*};
}

tests![
    specs,
    positions,
    moves,
    openings,
    models,
    configs,
    records,
    checkpoints,
    commands,
    #[cfg(unix)]
    replies
];
