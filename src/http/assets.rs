//! The files that are built into the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;
use tower_http::compression::CompressionLayer;

/// The paths that have their own label in logs and metrics.
pub const PAGES: [&str; 1] = ["/openapi.yaml"];

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let spec = ([(header::CONTENT_TYPE, "application/yaml")], include_str!("../../openapi.yaml"));
    Router::new().route("/openapi.yaml", get(spec)).layer(CompressionLayer::new())
}
