//! Imports run one way. The compiler enforces that for the binaries, but `src` and `protocol` are
//! one crate.

use std::fs;
use std::path::Path;

fn assert_no_protocol_import(path: &Path) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            assert_no_protocol_import(&entry.unwrap().path());
        }
    } else {
        assert!(!fs::read_to_string(path).unwrap().contains("protocol::"), "{}", path.display());
    }
}

#[test]
fn the_core_does_not_use_the_protocols() {
    assert_no_protocol_import(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
}
