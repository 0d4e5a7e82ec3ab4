//! The page's files, built into the binary.

use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};

use super::error::ApiError;

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "analysis.css",
    "analysis.js",
    "api.js",
    "chart.js",
    "credit.js",
    "dialogs.css",
    "dialogs.js",
    "dom.js",
    "earlier.js",
    "game-screen.css",
    "game-screen.js",
    "games/cells.css",
    "games/cells.js",
    "games/gomoku.js",
    "games/index.js",
    "games/nim.css",
    "games/nim.js",
    "games/othello.js",
    "games/samegame.css",
    "games/samegame.js",
    "games/stones.css",
    "home.css",
    "home.js",
    "icon.svg",
    "index.html",
    "main.js",
    "page.css",
    "players.js",
    "record.js",
    "review.js",
    "runs.css",
    "runs.js",
    "session.js",
    "setup.js",
    "sound.js",
    "status.js",
    "store.js",
    "tabs.js",
];

pub(super) async fn serve(method: Method, uri: Uri) -> Response {
    let wanted = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let file = FILES.iter().find(|(name, _)| *name == wanted).filter(|_| matches!(method, Method::GET | Method::HEAD));
    let Some(&(name, text)) = file else {
        return ApiError(StatusCode::NOT_FOUND, "no such page or route; the games are at /".into()).into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    ([(CONTENT_TYPE, kind)], text).into_response()
}
