//! The addresses that the page uses. They are no public interface.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::actions::Action;
use super::analysis::{self, Question};
use super::document::{self, Document};
use super::frame::Choices;
use super::line::Line;
use super::refusal::Reply;
use super::table::Terms;
use super::{App, assets, tables};

type Shared = State<Arc<App>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewTable {
    terms: Terms,
    line: Line,
}

#[derive(Deserialize)]
struct Seen {
    #[serde(default)]
    seen: u64,
}

#[derive(Deserialize)]
struct Rules {
    /// A line, as JSON.
    rules: String,
}

#[derive(Deserialize)]
struct Page {
    before: usize,
}

/// Does work that may take a lock, read a disk or replay a long game, off the server's thread.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Reply<T> + Send + 'static) -> Reply<T> {
    tokio::task::spawn_blocking(work).await?
}

async fn answer<T: Serialize + Send + 'static>(
    work: impl FnOnce() -> Reply<T> + Send + 'static,
) -> Reply<Json<T>> {
    blocking(work).await.map(Json)
}

pub fn router(app: Arc<App>) -> Router {
    let api = positions().nest("/tables", tables()).nest("/analyses", analyses());
    Router::new()
        .nest("/api", api.nest("/event", event()))
        .fallback(get(assets::serve))
        .with_state(app)
}

fn positions() -> Router<Arc<App>> {
    let catalogue = |State(app): Shared| {
        answer(move || Ok(json!({ "games": app.engines.describe(), "event": app.event.exists() })))
    };
    let replay = |Json(line): Json<Line>| answer(move || Ok(line.replay()?));
    let choices = |Json(line): Json<Line>| answer(move || Ok(Choices::of(&*line.referee()?)));
    let read = |Query(Rules { rules }), body: Bytes| {
        answer(move || {
            Ok(document::read(&body, &*serde_json::from_str::<Line>(&rules)?.referee()?)?)
        })
    };
    let write = |Json(document): Json<Document>| answer(move || Ok(document.write()?));
    Router::new()
        .route("/catalogue", get(catalogue))
        .route("/replay", post(replay))
        .route("/choices", post(choices))
        .route("/read", post(read))
        .route("/write", post(write))
}

fn tables() -> Router<Arc<App>> {
    let matches = |State(app): Shared| answer(move || Ok(app.tables.matches()?));
    let create = |State(app): Shared, Json(NewTable { terms, line })| {
        answer(move || app.tables.create(terms, line))
    };
    let follow = async |State(app): Shared, Path(id), Query(Seen { seen })| {
        let session = blocking(move || app.tables.visit(id)).await?;
        session.wait(seen).await;
        answer(move || Ok(tables::view(&session))).await
    };
    let act = |State(app): Shared, Path(id), Json(action): Json<Action>| {
        answer(move || {
            let session = app.tables.visit(id)?;
            tables::act(&session, action)?;
            Ok(tables::view(&session))
        })
    };
    let leave = |State(app): Shared, Path(id)| {
        answer(move || app.tables.visit(id).map(|table| table.leave()))
    };
    Router::new()
        .route("/", get(matches).post(create))
        .route("/{id}", get(follow).post(act).delete(leave))
}

fn analyses() -> Router<Arc<App>> {
    let create = |State(app): Shared| answer(move || app.analyses.create());
    let follow = async |State(app): Shared, Path(id), Query(Seen { seen })| {
        let session = app.analyses.visit(id)?;
        session.wait(seen).await;
        answer(move || Ok(analysis::view(&session))).await
    };
    let ask = |State(app): Shared, Path(id), Json(question): Json<Question>| {
        answer(move || {
            let session = app.analyses.visit(id)?;
            app.analyses.ask(&session, &question)?;
            Ok(analysis::view(&session))
        })
    };
    let leave = |State(app): Shared, Path(id)| {
        answer(move || app.analyses.visit(id).map(|analysis| analysis.leave()))
    };
    Router::new().route("/", post(create)).route("/{id}", get(follow).post(ask).delete(leave))
}

fn event() -> Router<Arc<App>> {
    let state = |State(app): Shared| answer(move || Ok(app.event.state()?));
    let games =
        |State(app): Shared, Query(Page { before })| answer(move || Ok(app.event.games(before)?));
    let game = |State(app): Shared, Path(index)| answer(move || Ok(app.event.game(index)?));
    let live = |State(app): Shared, Path(id)| answer(move || Ok(app.event.live_game(id)?));
    Router::new()
        .route("/", get(state))
        .route("/games", get(games))
        .route("/games/{index}", get(game))
        .route("/live/{id}", get(live))
}
