//! Holds the README's figures to what is measured.

/// Fails unless the README has this text in its table of figures.
#[track_caller]
pub fn assert_stated(figure: &str) {
    let readme = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../README.md")).unwrap();
    assert!(readme.contains(&format!("| {figure} |")), "the README's figures should have {figure:?}");
}
