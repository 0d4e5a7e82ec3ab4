//! The page's files, built into the binary.

use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use super::error::ApiError;

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/web/page");

pub(super) async fn serve(method: Method, uri: Uri) -> Response {
    let wanted = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let file = PAGE.get_file(wanted).filter(|_| matches!(method, Method::GET | Method::HEAD));
    let Some(file) = file else {
        return ApiError(StatusCode::NOT_FOUND, "no such page or route; the games are at /".into()).into_response();
    };
    let kind = match wanted.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    ([(CONTENT_TYPE, kind)], file.contents()).into_response()
}
