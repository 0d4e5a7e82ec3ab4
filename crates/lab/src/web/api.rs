//! The routes under `/api`, which docs/play.md describes.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::AppState;
use super::error::ApiError;
use crate::input::excerpt;
use crate::jobs::play::{self, Kind, MoveTable, Opponent, Pasted, Reply, Scene};
use crate::jobs::{self, GameRecord, Setup, find_run, list_runs};
use crate::records::Format;
use crate::report::CONTENT_POLICY;
use crate::{Error, Result};

const MAX_TIME_MS: u64 = 3000;
const DEFAULT_TIME_MS: u64 = 500;
/// A review's budget is in nodes for each move, so a long game on a large board takes minutes.
const REVIEW_DEADLINE: Duration = Duration::from_secs(600);

type ApiResult<T> = std::result::Result<T, ApiError>;
type Body = std::result::Result<Json<GameRequest>, JsonRejection>;
type RunParameter = std::result::Result<Query<RunQuery>, QueryRejection>;

pub(super) fn routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/api/position", post(position))
        .route("/api/move", post(reply))
        .route("/api/analysis", post(analysis))
        .route("/api/model", post(model))
        .route("/api/records", post(records))
        .route("/api/transcript", post(transcript))
        .route("/api/review", post(review))
        .route("/api/runs", get(runs))
        .route("/api/metrics", get(metrics))
        .route("/report", get(report))
        .method_not_allowed_fallback(async || {
            ApiError(StatusCode::METHOD_NOT_ALLOWED, "wrong method; the Allow header has the right one".into())
        })
}

/// The body of every POST. A route reads the keys that it needs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GameRequest {
    game: String,
    position: Option<String>,
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    moves: String,
    model: Option<String>,
    player: Option<Kind>,
    time_ms: Option<u64>,
    depth: Option<u32>,
    width: Option<u32>,
    #[serde(default)]
    epsilon: f32,
    #[serde(default)]
    text: String,
    form: Option<String>,
    format: Option<Format>,
}

#[derive(Deserialize)]
struct RunQuery {
    run: String,
}

impl GameRequest {
    fn setup(&self) -> Setup {
        Setup { game: self.game.clone(), position: self.position.clone(), moves: self.moves.clone(), seed: self.seed }
    }

    /// The model for a player spec, or `None` for the hand-written player. A path comes from the list
    /// of runs, never from the request.
    fn model(&self, app: &AppState) -> Result<Option<String>> {
        let name = self.model.as_deref().unwrap_or("learned");
        match (name, name.strip_prefix("runs/")) {
            ("handcrafted", _) => Ok(None),
            ("learned", _) => Ok(Some("learned".into())),
            (_, Some(run)) => Ok(Some(find_run(&app.runs, run)?.model_path()?.display().to_string())),
            _ => Err(Error::input(format!("unknown model `{}`; use learned, handcrafted or runs/NAME", excerpt(name)))),
        }
    }

    fn time(&self) -> Result<Duration> {
        match self.time_ms.unwrap_or(DEFAULT_TIME_MS) {
            time @ 1..=MAX_TIME_MS => Ok(Duration::from_millis(time)),
            _ => Err(Error::input(format!("`time_ms` is out of range; use 1 to {MAX_TIME_MS}"))),
        }
    }
}

async fn position(State(app): State<Arc<AppState>>, body: Body) -> ApiResult<Json<Scene>> {
    let (setup, games) = (body?.setup(), app.games.clone());
    app.lookups.run(move |_| play::scene(&games, &setup).map(Json)).await
}

async fn reply(State(app): State<Arc<AppState>>, body: Body) -> ApiResult<Json<Reply>> {
    let (Json(request), shared) = (body?, app.clone());
    let kind = request.player.ok_or_else(|| Error::input("`player` is missing; name one, like alphabeta"))?;
    let (time, GameRequest { depth, width, epsilon, .. }) = (request.time()?, &request);
    let opponent =
        Opponent { kind, model: None, time, depth: *depth, width: *width, epsilon: *epsilon, threads: app.threads };
    let search = app.searches.run(move |stop| {
        let opponent = Opponent { model: request.model(&shared)?, ..opponent };
        play::reply(&shared.games, &request.setup(), &opponent, stop).map(Json)
    });
    search.await
}

async fn analysis(State(app): State<Arc<AppState>>, body: Body) -> ApiResult<Json<MoveTable>> {
    let (Json(request), shared) = (body?, app.clone());
    let search = app.searches.run(move |stop| {
        let model = request.model(&shared)?.unwrap_or("learned".into());
        play::move_values(&shared.games, &request.setup(), &model, stop).map(Json)
    });
    search.await
}

async fn model(State(app): State<Arc<AppState>>, body: Body) -> ApiResult<Json<Value>> {
    let (Json(request), shared) = (body?, app.clone());
    let lookup = app.lookups.run(move |_| {
        let stand_in = match request.model(&shared) {
            Ok(Some(model)) => play::stand_in(&shared.games, &request.setup(), &model)?,
            Ok(None) => None,
            // A stored game may name a run that has been deleted since.
            Err(error) => Some(error.to_string()),
        };
        Ok(Json(json!({ "stand_in": stand_in })))
    });
    lookup.await
}

async fn records(State(app): State<Arc<AppState>>, body: Body) -> ApiResult<Json<Pasted>> {
    let (Json(request), games) = (body?, app.games.clone());
    app.lookups
        .run(move |_| play::read_pasted(&games, &request.setup(), &request.text, request.form.as_deref()).map(Json))
        .await
}

async fn transcript(State(app): State<Arc<AppState>>, body: Body) -> ApiResult<Json<Value>> {
    let (Json(request), games) = (body?, app.games.clone());
    let lookup = app.lookups.run(move |_| {
        let (records, notes) = match request.text.as_str() {
            "" => (vec![GameRecord::new(&games, request.setup())?], Vec::new()),
            text => play::pasted_records(&games, &request.setup(), text, request.form.as_deref())?,
        };
        let written = records.iter().map(|record| record.written(&games, request.format.unwrap_or(Format::Pgn)));
        Ok(Json(json!({ "text": written.collect::<Result<String>>()?, "notes": notes })))
    });
    lookup.await
}

async fn review(State(app): State<Arc<AppState>>, body: Body) -> ApiResult<Json<Value>> {
    let (setup, games) = (body?.setup(), app.games.clone());
    let search = app.searches.run_within(REVIEW_DEADLINE, move |stop| {
        let review = jobs::review_one(&games, setup, stop)?;
        let mut answer = json!(review);
        answer["summary"] = review.summary().into();
        Ok(Json(answer))
    });
    search.await
}

async fn runs(State(app): State<Arc<AppState>>) -> ApiResult<Json<Value>> {
    let root = app.runs.clone();
    app.lookups.run(move |_| Ok(Json(json!({ "runs": list_runs(&root) })))).await
}

async fn metrics(State(app): State<Arc<AppState>>, query: RunParameter) -> ApiResult<Json<Value>> {
    let (Query(RunQuery { run }), root) = (query?, app.runs.clone());
    app.lookups.run(move |_| Ok(Json(json!({ "metrics": find_run(&root, &run)?.metrics()? })))).await
}

async fn report(State(app): State<Arc<AppState>>, query: RunParameter) -> ApiResult<Response> {
    let (Query(RunQuery { run }), root) = (query?, app.runs.clone());
    let page = app.lookups.run(move |_| find_run(&root, &run)?.report()).await?;
    // Anyone may have written the file, so it gets no script of its own and no access to the API.
    let policy = format!("sandbox allow-scripts; img-src data:; {CONTENT_POLICY}");
    Ok(([(CONTENT_SECURITY_POLICY, policy)], Html(page)).into_response())
}
