//! What orchestrators and Prometheus ask.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use super::app::App;

pub async fn health() -> &'static str {
    "ok\n"
}

pub async fn readiness(State(app): State<Arc<App>>) -> impl IntoResponse {
    match app.shutdown.begun.is_cancelled() {
        false => (StatusCode::OK, "ready\n"),
        true => (StatusCode::SERVICE_UNAVAILABLE, "draining\n"),
    }
}

pub async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, media_type)], app.metrics.encode(&app.pool, &app.memory))
}
