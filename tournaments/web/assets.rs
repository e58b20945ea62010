//! The page's files, built into the binary.

use axum::http::{Uri, header};
use axum::response::IntoResponse;

use super::refusal::{Refusal, Reply};

macro_rules! embed {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("assets/", $path)))),*] };
}

/// Each file's path and text. The style sheets are in the order in which they apply.
pub const FILES: &[(&str, &str)] = embed![
    "index.html",
    "icon.svg",
    "styles/base.css",
    "styles/stage.css",
    "styles/boards.css",
    "styles/event.css",
    "api.js",
    "boards/amazons.js",
    "boards/connect4.js",
    "boards/cube.js",
    "boards/delta.js",
    "boards/fanorona.js",
    "boards/go.js",
    "boards/index.js",
    "boards/mancala.js",
    "boards/marks.js",
    "boards/paint.js",
    "boards/ultimate.js",
    "dom.js",
    "main.js",
    "pages/analyse.js",
    "pages/gallery.js",
    "pages/setup.js",
    "pages/table.js",
    "pages/watch.js",
    "parts/analyst.js",
    "parts/board-view.js",
    "parts/charts.js",
    "parts/controls.js",
    "parts/engine-panel.js",
    "parts/event-view.js",
    "parts/move-list.js",
    "parts/seat.js",
    "parts/stage.js",
    "parts/suggestions.js",
    "parts/summary.js",
    "report.js",
    "router.js",
    "words.js",
];

pub async fn serve(uri: Uri) -> Reply<impl IntoResponse> {
    let wanted = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let found = FILES.iter().find(|(path, _)| *path == wanted);
    let (path, text) = found.ok_or(Refusal::missing("there is no such page"))?;
    let kind = match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], *text))
}
