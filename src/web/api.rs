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

use super::Site;
use super::refusal::Refusal;
use crate::input::excerpt;
use crate::jobs::play::{self, Kind, Opinions, Opponent, Reply, Scene};
use crate::jobs::{Setup, find_run, list_runs};
use crate::{Error, Result};

const LONGEST_THOUGHT_MS: u64 = 3000;
const USUAL_THOUGHT_MS: u64 = 500;
/// A report is a file that anyone may have written, so it gets no script and no access to the API.
const REPORT_POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

type Answer<T> = std::result::Result<T, Refusal>;
type Body = std::result::Result<Json<Question>, JsonRejection>;
type Named = std::result::Result<Query<Name>, QueryRejection>;

pub(super) fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/api/position", post(position))
        .route("/api/move", post(reply))
        .route("/api/analysis", post(analysis))
        .route("/api/runs", get(runs))
        .route("/api/metrics", get(metrics))
        .route("/report", get(report))
        .method_not_allowed_fallback(async || {
            Refusal(StatusCode::METHOD_NOT_ALLOWED, "wrong method; the Allow header has the right one".into())
        })
}

/// The body of every POST. A route reads the keys that it needs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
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
}

#[derive(Deserialize)]
struct Name {
    run: String,
}

impl Question {
    fn setup(&self) -> Setup {
        Setup { game: self.game.clone(), position: self.position.clone(), moves: self.moves.clone(), seed: self.seed }
    }

    /// What a player spec calls the model: never the request's own text.
    fn model(&self, site: &Site) -> Result<Option<String>> {
        let name = self.model.as_deref().unwrap_or("learned");
        match (name, name.strip_prefix("runs/")) {
            ("handcrafted", _) => Ok(None),
            ("learned", _) => Ok(Some("learned".into())),
            (_, Some(run)) => Ok(Some(find_run(&site.runs, run)?.model_path()?.display().to_string())),
            _ => Err(Error::input(format!("unknown model `{}`; use learned, handcrafted or runs/NAME", excerpt(name)))),
        }
    }

    fn time(&self) -> Result<Duration> {
        match self.time_ms.unwrap_or(USUAL_THOUGHT_MS) {
            time @ 1..=LONGEST_THOUGHT_MS => Ok(Duration::from_millis(time)),
            _ => Err(Error::input(format!("`time_ms` is out of range; use 1 to {LONGEST_THOUGHT_MS}"))),
        }
    }
}

async fn position(State(site): State<Arc<Site>>, body: Body) -> Answer<Json<Scene>> {
    let (setup, games) = (body?.setup(), site.games.clone());
    site.lookups.run(move |_| play::scene(&games, &setup).map(Json)).await
}

async fn reply(State(site): State<Arc<Site>>, body: Body) -> Answer<Json<Reply>> {
    let (Json(question), shared) = (body?, site.clone());
    let kind = question.player.ok_or_else(|| Error::input("`player` is missing; name one, like alphabeta"))?;
    let (time, Question { depth, width, epsilon, .. }) = (question.time()?, &question);
    let opponent = Opponent { kind, model: None, time, depth: *depth, width: *width, epsilon: *epsilon };
    let search = site.searches.run(move |stop| {
        let opponent = Opponent { model: question.model(&shared)?, ..opponent };
        play::reply(&shared.games, &question.setup(), &opponent, stop).map(Json)
    });
    search.await
}

async fn analysis(State(site): State<Arc<Site>>, body: Body) -> Answer<Json<Opinions>> {
    let (Json(question), shared) = (body?, site.clone());
    let search = site.searches.run(move |stop| {
        let model = question.model(&shared)?.unwrap_or("learned".into());
        play::opinions(&shared.games, &question.setup(), &model, stop).map(Json)
    });
    search.await
}

async fn runs(State(site): State<Arc<Site>>) -> Answer<Json<Value>> {
    let root = site.runs.clone();
    site.lookups.run(move |_| Ok(Json(json!({ "runs": list_runs(&root) })))).await
}

async fn metrics(State(site): State<Arc<Site>>, name: Named) -> Answer<Json<Value>> {
    let (Query(Name { run }), root) = (name?, site.runs.clone());
    site.lookups.run(move |_| Ok(Json(json!({ "metrics": find_run(&root, &run)?.metrics()? })))).await
}

async fn report(State(site): State<Arc<Site>>, name: Named) -> Answer<Response> {
    let (Query(Name { run }), root) = (name?, site.runs.clone());
    let page = site.lookups.run(move |_| find_run(&root, &run)?.report()).await?;
    Ok(([(CONTENT_SECURITY_POLICY, REPORT_POLICY)], Html(page)).into_response())
}
