//! Every route, and its handler.

use std::sync::Arc;

use axum::Router;
use axum::http::{Extensions, HeaderMap, Method, Uri};
use axum::response::Response;
use axum::routing::{get, post};
use tower_http::compression::{CompressionLayer, CompressionLevel, Predicate};

use super::job::{Compressible, Job};
use super::problem::{Kind, Problem, Unread};
use super::{App, assets, probes};
use crate::api;
use crate::error::quote;

pub(super) fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/next", post(next))
        .route("/simulate", post(simulate))
        .route("/analyze", post(analyze))
        .route("/frames", post(frames))
        .route("/render", post(render).get(render))
        .route("/batch/next", post(batch_next).layer(compression()))
        .route("/batch/simulate", post(batch_simulate).layer(compression()))
        .route("/batch/analyze", post(batch_analyze).layer(compression()))
        .route("/healthz", get(probes::health))
        .route("/readyz", get(probes::readiness))
        .route("/metrics", get(probes::metrics).layer(CompressionLayer::new()))
        .merge(assets::router())
        .fallback(not_found)
        .method_not_allowed_fallback(method_not_allowed)
        .with_state(app)
}

/// The paths that take a `POST`.
pub const JOBS: [&str; 8] = [
    "/next",
    "/simulate",
    "/analyze",
    "/frames",
    "/render",
    "/batch/next",
    "/batch/simulate",
    "/batch/analyze",
];

/// Deserializes the board, validates that it is rectangular, runs the engine and returns JSON. All
/// of that is on the blocking pool, since a large board takes longer to read than to step.
async fn next(job: Job) -> Result<Response, Problem> {
    job.run_on_blocking_pool(api::next::run).await
}

async fn simulate(job: Job) -> Result<Response, Problem> {
    job.run_on_blocking_pool(api::simulate::run).await
}

async fn analyze(job: Job) -> Result<Response, Problem> {
    job.run_on_blocking_pool(api::analyze::run).await
}

async fn frames(job: Job) -> Result<Response, Problem> {
    job.run_on_blocking_pool(api::frames::run).await
}

async fn render(job: Job) -> Result<Response, Problem> {
    job.run_on_blocking_pool(api::render::run).await
}

async fn batch_next(job: Job) -> Result<Response, Problem> {
    job.run_batch(api::next::run_batch).await
}

async fn batch_simulate(job: Job) -> Result<Response, Problem> {
    job.run_batch(api::simulate::run_batch).await
}

async fn batch_analyze(job: Job) -> Result<Response, Problem> {
    job.run_batch(api::analyze::run_batch).await
}

fn compression() -> CompressionLayer<impl Predicate> {
    let is_marked =
        |_, _, _: &HeaderMap, extensions: &Extensions| extensions.get::<Compressible>().is_some();
    CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(is_marked)
}

async fn not_found(uri: Uri) -> Unread {
    let (path, routes) = (quote(uri.path()), JOBS.join(", "));
    Unread(
        Kind::NOT_FOUND
            .because(format!("There is no {path}. Post to one of {routes}, or see /docs.")),
    )
}

async fn method_not_allowed(method: Method, uri: Uri) -> Unread {
    let right = if JOBS.contains(&uri.path()) { "POST" } else { "GET" };
    let detail =
        format!("{} does not take {}. Use {right}.", quote(uri.path()), quote(method.as_str()));
    Unread(Kind::METHOD_NOT_ALLOWED.because(detail))
}
