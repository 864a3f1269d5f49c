//! What stands between a connection and the routes.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{Extensions, HeaderMap, HeaderValue, Method, Version, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use tower::ServiceBuilder;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};
use tower_http::request_id::{MakeRequestUuid, PropagateRequestIdLayer, SetRequestIdLayer};

use super::App;
use super::observe::{self, REQUEST_ID};
use super::problem::{self, Problem, Unread};
use crate::budget::{Budget, Reservation};
use crate::error::{Code, Result};

/// From the outside in.
pub(super) fn around(mut router: Router, app: Arc<App>, cors_origins: &[String]) -> Router {
    let is_marked =
        |_, _, _: &HeaderMap, extensions: &Extensions| extensions.get::<Compressible>().is_some();
    if let Some(cors) = cors(cors_origins) {
        router = router.layer(cors);
    }
    router.layer(
        ServiceBuilder::new()
            .map_request(observe::without_a_harmful_id)
            .layer(SetRequestIdLayer::new(REQUEST_ID, MakeRequestUuid))
            .layer(PropagateRequestIdLayer::new(REQUEST_ID))
            .layer(from_fn_with_state(app.clone(), observe::log_and_count))
            .layer(from_fn_with_state(app, common_headers))
            .layer(
                CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(is_marked),
            )
            .layer(CatchPanicLayer::custom(|_| Problem::from(problem::bug()).into_response())),
    )
}

/// Marks a response for the compression layer, and holds the encoder's memory.
#[derive(Clone)]
pub struct Compressible {
    _memory: Arc<Reservation>,
}

impl Compressible {
    pub fn new(budget: &Budget) -> Result<Self> {
        const ENCODER_BYTES: usize = 400 << 10;
        Ok(Self { _memory: budget.reserve(ENCODER_BYTES)?.into() })
    }
}

/// Requires the header that every request must have, and adds those of every reply.
async fn common_headers(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let hosts = request.headers().get_all(header::HOST).iter().count();
    let mut response = if hosts == 1 || hosts == 0 && request.version() < Version::HTTP_11 {
        next.run(request).await
    } else {
        let error = Code::Malformed.because("An HTTP/1.1 request needs one `Host` header.");
        Unread(error.into()).into_response()
    };
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // A client that is told need not find its connection closed under its next request.
    if app.connections.are_crowded() || app.shutdown.begun.is_cancelled() {
        headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

fn cors(origins: &[String]) -> Option<CorsLayer> {
    let named = origins.iter().filter(|origin| !origin.is_empty());
    let named: Vec<HeaderValue> = named.filter_map(|origin| origin.parse().ok()).collect();
    let allowed = match named.iter().any(|origin| origin == "*") {
        _ if named.is_empty() => return None,
        true => AllowOrigin::any(),
        false => AllowOrigin::list(named),
    };
    let layer = CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([REQUEST_ID, header::RETRY_AFTER])
        .max_age(Duration::from_secs(3600));
    Some(layer)
}
