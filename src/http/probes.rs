//! What orchestrators and Prometheus ask.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use super::app::App;

/// `/healthz`: the process is alive.
pub async fn health() -> &'static str {
    "ok\n"
}

/// `/readyz`: the server wants traffic, unless it has begun to stop.
pub async fn readiness(State(app): State<Arc<App>>) -> impl IntoResponse {
    if app.shutdown.begun.is_cancelled() {
        (StatusCode::SERVICE_UNAVAILABLE, "draining\n")
    } else {
        (StatusCode::OK, "ready\n")
    }
}

/// `/metrics`: the figures for Prometheus.
pub async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, media_type)], app.metrics.encode(&app.pool, &app.memory))
}
