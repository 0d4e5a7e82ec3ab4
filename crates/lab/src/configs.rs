//! The configs that are built into the binary.

use include_dir::{Dir, File, include_dir};

static CONFIGS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/$CONFIGS");

/// The name and the text of each config in a folder of `configs`, which is `""` for the top one.
pub(crate) fn built_in(folder: &str) -> Vec<(&'static str, &'static str)> {
    let named = |file: &'static File<'_>| {
        Some((file.path().file_name()?.to_str()?.strip_suffix(".toml")?, file.contents_utf8()?))
    };
    let mut configs: Vec<_> = CONFIGS.get_dir(folder).unwrap_or(&CONFIGS).files().filter_map(named).collect();
    configs.sort_unstable();
    configs
}
