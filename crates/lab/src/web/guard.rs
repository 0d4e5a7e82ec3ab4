//! Keeping other sites' pages out. They can make a browser send requests here, but cannot choose
//! its `Origin`, and a name of theirs that resolves to this machine shows in `Host`.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::error::ApiError;

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub(super) async fn guard(State(bound): State<IpAddr>, request: Request, next: Next) -> Response {
    let mut response = match forbidden_because(request.headers(), bound) {
        Some(reason) => ApiError(StatusCode::FORBIDDEN, reason.into()).into_response(),
        None => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.entry(CONTENT_SECURITY_POLICY).or_insert(HeaderValue::from_static(POLICY));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

fn forbidden_because(headers: &HeaderMap, bound: IpAddr) -> Option<&'static str> {
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or("");
    if !is_own_host(host, bound) {
        return Some("the Host header is foreign; open the page at localhost or at the server's IP address");
    }
    let own = format!("http://{host}");
    let foreign = headers.get_all(ORIGIN).iter().any(|origin| !origin.as_bytes().eq_ignore_ascii_case(own.as_bytes()));
    foreign.then_some("the Origin header is foreign; only the server's own page may call it")
}

/// Any port will do, since a tunnel may change it.
fn is_own_host(host: &str, bound: IpAddr) -> bool {
    let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
    match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || address == bound || bound.is_unspecified(),
        Err(_) => authority.host().eq_ignore_ascii_case("localhost"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_addresses_are_ours_only_when_the_server_listens_on_them() {
        let [loopback, all] = ["127.0.0.1", "0.0.0.0"].map(|address| address.parse().unwrap());
        for host in ["localhost", "LocalHost:80", "127.0.0.1:9", "[::1]:9"] {
            assert!(is_own_host(host, loopback), "{host}");
        }
        for host in ["", "games.invalid", "localhost.invalid:9", "127.0.0.1.invalid", "a@localhost"] {
            assert!(!is_own_host(host, loopback) && !is_own_host(host, all), "{host}");
        }
        assert!(!is_own_host("192.0.2.1:9", loopback) && is_own_host("192.0.2.1:9", all));
    }
}
