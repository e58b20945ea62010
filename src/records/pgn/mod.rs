//! Tags in brackets and numbered moves, in the manner of chess's PGN. For Wari this is Aualé's OGN.

mod read;
mod write;

pub use read::{find_game, has_tag, take};
pub use write::write;

/// The version of the text, in the `Format` tag of every game but Wari.
const FORMAT: &str = "ludus-1";
/// Each value of Wari's `Rules` option, with its `Variant` tag.
const WARI_VARIANTS: [(&str, &str); 2] = [("abapa", "Oware Abapa"), ("awari", "Awari")];

/// PGN has no escape for the brace that ends a comment, and other readers know none.
fn escape_comment(text: &str) -> String {
    text.replace("&#", "&#38;#").replace('}', "&#125;")
}

fn unescape_comment(text: &str) -> String {
    text.replace("&#125;", "}").replace("&#38;#", "&#")
}
