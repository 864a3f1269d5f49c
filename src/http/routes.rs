//! Every route, and its handler.

use std::sync::Arc;

use axum::Router;
use axum::http::{Method, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use tower_http::compression::CompressionLayer;

use super::app::App;
use super::job::Job;
use super::paths::JOB_PATHS;
use super::problem::{self, Problem, ProblemKind, Unread};
use super::{assets, probes};
use crate::api::{self, Operation};
use crate::error::quote;

/// All routes of the service, without the middleware.
pub fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/next", post(next))
        .route("/simulate", post(simulate))
        .route("/analyze", post(analyze))
        .route("/frames", post(frames))
        .route("/render", post(render).get(render))
        .route("/census", post(census))
        .route("/batch/next", post(|job| batch(Operation::Next, job)))
        .route("/batch/simulate", post(|job| batch(Operation::Simulate, job)))
        .route("/batch/analyze", post(|job| batch(Operation::Analyze, job)))
        .route("/patterns", get(patterns))
        .route("/healthz", get(probes::health))
        .route("/readyz", get(probes::readiness))
        .route("/metrics", get(probes::metrics).layer(CompressionLayer::new()))
        .merge(assets::router())
        .fallback(not_found)
        .method_not_allowed_fallback(method_not_allowed)
        .with_state(app)
}

/// Runs `api/next.rs` on the blocking pool. The board is deserialized and validated there too, since
/// a large board takes longer to read than to step.
async fn next(job: Job) -> Result<Response, Problem> {
    job.run_on_blocking_pool(|input, reply| Operation::Next.run(input, reply)).await
}

async fn simulate(job: Job) -> Result<Response, Problem> {
    job.run_on_blocking_pool(|input, reply| Operation::Simulate.run(input, reply)).await
}

async fn analyze(job: Job) -> Result<Response, Problem> {
    job.run_on_blocking_pool(|input, reply| Operation::Analyze.run(input, reply)).await
}

async fn frames(job: Job) -> Result<Response, Problem> {
    job.stream_from_blocking_pool(|input, reply| Operation::Frames.run(input, reply)).await
}

async fn render(job: Job) -> Result<Response, Problem> {
    job.run_on_blocking_pool(|input, reply| Operation::Render.run(input, reply)).await
}

async fn census(job: Job) -> Result<Response, Problem> {
    job.run_on_blocking_pool(|input, reply| Operation::Census.run(input, reply)).await
}

async fn batch(operation: Operation, job: Job) -> Result<Response, Problem> {
    job.stream_from_blocking_pool(move |input, reply| {
        api::batch::run(operation, input, problem::error_line, reply).map(drop)
    })
    .await
}

async fn patterns() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], api::patterns::list())
}

async fn not_found(uri: Uri) -> Unread {
    let path = quote(uri.path());
    let routes = JOB_PATHS.join(", ");
    let detail = format!("There is no {path}. Post to one of {routes}, or see /docs.");
    Unread(ProblemKind::NOT_FOUND.because(detail))
}

async fn method_not_allowed(method: Method, uri: Uri) -> Unread {
    let allowed = if JOB_PATHS.contains(&uri.path()) { "POST" } else { "GET" };
    let path = quote(uri.path());
    let method = quote(method.as_str());
    let detail = format!("{path} does not take {method}. Use {allowed}.");
    Unread(ProblemKind::METHOD_NOT_ALLOWED.because(detail))
}
