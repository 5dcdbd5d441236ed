//! The routes for programs and operators. None needs a player: knowing a code is what entitles to what it names.

use std::sync::LazyLock;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_SECURITY_POLICY, CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use futures_util::stream;
use protocol::{ErrorCode, Refusal, Request, SheetFormat, SmolStr};
use server::Server;

use super::context::RequestContext;

/// A season's page carries its own styles, and can do nothing else.
const SHEET_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

static SCHEMA: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", protocol::schema()));

pub fn routes() -> Router<Server> {
    let about = |request: fn(SmolStr) -> Request| {
        get(async move |Extension(context): Extension<RequestContext>, Path(code)| relay(&context, request(code)).await)
    };
    let games = async |Extension(context): Extension<RequestContext>| relay(&context, Request::Games).await;
    Router::new()
        .route("/api/tables/{table}/record", about(|table| Request::Record { table }))
        .route("/api/tables/{table}/replay", about(|table| Request::Replay { table }))
        .route("/api/seasons/{season}", about(|season| Request::Season { season, follow: false, round: None }))
        .route("/api/seasons/{season}/{format}", get(sheet))
        .route("/api/games", get(games))
        .route("/api/schema.json", get(async || ([(CONTENT_TYPE, "application/schema+json")], SCHEMA.as_str())))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
}

async fn relay(context: &RequestContext, request: Request) -> Response {
    fetch(context, request, "application/json").await.unwrap_or_else(refused)
}

async fn sheet(
    Extension(context): Extension<RequestContext>,
    Path((season, format)): Path<(SmolStr, SheetFormat)>,
) -> Response {
    let download = format!("attachment; filename=\"season-{}.csv\"", season.to_ascii_uppercase());
    let (media_type, header) = match format {
        SheetFormat::Csv => ("text/csv; charset=utf-8", (CONTENT_DISPOSITION, &*download)),
        SheetFormat::Html => ("text/html; charset=utf-8", (CONTENT_SECURITY_POLICY, SHEET_POLICY)),
    };
    let sheet = fetch(&context, Request::ExportSeason { season, format }, media_type).await;
    sheet.map_or_else(refused, |sheet| ([header], sheet).into_response())
}

/// A large answer is copied a chunk at a time from the parts that it shares with others.
async fn fetch(context: &RequestContext, request: Request, media_type: &str) -> Result<Response, Refusal> {
    Ok(match context.session.respond_to_visitor(request).await? {
        server::Response::Reply(reply) => Json(reply).into_response(),
        server::Response::Encoded(encoded) => {
            let headers = [(CONTENT_TYPE, media_type.to_owned()), (CONTENT_LENGTH, encoded.size().to_string())];
            (headers, Body::from_stream(stream::iter(encoded))).into_response()
        }
    })
}

pub async fn health(State(server): State<Server>) -> (StatusCode, &'static str) {
    match server.is_healthy().await {
        true => (StatusCode::OK, "ok\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "moves cannot be stored\n"),
    }
}

async fn metrics(State(server): State<Server>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], server.metrics())
}

pub fn refused(refusal: Refusal) -> Response {
    let status = match refusal.code {
        ErrorCode::NotFound => StatusCode::NOT_FOUND,
        ErrorCode::InProgress => StatusCode::CONFLICT,
        ErrorCode::NotAllowed => StatusCode::FORBIDDEN,
        ErrorCode::Limit => StatusCode::TOO_MANY_REQUESTS,
        ErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::BAD_REQUEST,
    };
    let mut response = (status, Json(&refusal)).into_response();
    if matches!(refusal.code, ErrorCode::Limit | ErrorCode::Unavailable) {
        response.headers_mut().insert(RETRY_AFTER, HeaderValue::from_static("2"));
    }
    response
}
