//! The router, and the headers that every response has.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderValue, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use hyper::body::Incoming;
use server::{Server, Session};
use tower_service::Service;

use super::context::RequestContext;
use super::site::SiteConfig;
use super::{api, files, league, websocket};

pub fn all(server: Server, site: &SiteConfig) -> Router {
    let league = if site.no_league { Router::new() } else { league::routes() };
    files::routes()
        .merge(api::routes())
        .merge(league)
        .route("/ws", get(websocket::upgrade))
        .fallback(unknown)
        .with_state(server)
}

async fn unknown(uri: Uri) -> Response {
    match files::intended_page(&uri) {
        Some(page) => Redirect::permanent(&page).into_response(),
        None => (StatusCode::NOT_FOUND, "There is no such page. Check that the link is whole.\n").into_response(),
    }
}

pub async fn answer(
    router: &Router,
    site: &SiteConfig,
    peer: IpAddr,
    session: Arc<Session>,
    mut request: Request<Incoming>,
) -> Response {
    // Some proxies take the prefix off and some leave it, so both forms are served.
    let prefix = site.prefix();
    if !prefix.is_empty() {
        if request.uri().path() == prefix {
            // The page's addresses are relative, and need the slash.
            return Redirect::permanent(&format!("{prefix}/")).into_response();
        }
        let inner = request.uri().path_and_query().and_then(|whole| whole.as_str().strip_prefix(prefix));
        if let Some(Ok(inner)) = inner.filter(|inner| inner.starts_with('/')).map(str::parse) {
            *request.uri_mut() = inner;
        }
    }
    let is_cross_origin = !site.is_same_origin(peer, request.headers());
    request.extensions_mut().insert(RequestContext { session, is_cross_origin });
    let Ok(response) = router.clone().call(request).await;
    response
}

/// Adds each header that the route has not set itself.
pub fn with_safe_defaults(mut response: Response) -> Response {
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // A table's code is in the page's address, and is all that it takes to sit down.
        (REFERRER_POLICY, "no-referrer"),
        (CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
