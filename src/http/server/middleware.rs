//! What stands between a connection and the routes.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderValue, Method, Version, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use hyper::body::Incoming;
use tower::{Service, ServiceBuilder};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};
use tower_http::request_id::{PropagateRequestIdLayer, SetRequestIdLayer};
use tower_http::validate_request::ValidateRequestHeaderLayer;

use super::connection_limit::ConnectionLimit;
use crate::error::{Code, Result};
use crate::http::app::App;
use crate::http::body::compression;
use crate::http::observe::{self, REQUEST_ID};
use crate::http::problem::{self, Problem, Unread};

/// The routes with all their middleware.
pub trait Routes:
    Service<Request<Incoming>, Response = Response, Error = Infallible, Future: Send>
    + Clone
    + Send
    + Sync
    + 'static
{
}

impl<S> Routes for S where
    S: Service<Request<Incoming>, Response = Response, Error = Infallible, Future: Send>
        + Clone
        + Send
        + Sync
        + 'static
{
}

/// Wraps the routes in their middleware, which is listed from the outside in. The layers go around
/// the router because `Router::layer` would box and clone them for each request.
pub fn around(
    mut router: Router,
    app: Arc<App>,
    limit: Arc<ConnectionLimit>,
    cors_origins: &[String],
) -> impl Routes + use<> {
    if let Some(cors) = cors(cors_origins) {
        router = router.layer(cors);
    }
    ServiceBuilder::new()
        .map_request(|request: Request<Incoming>| {
            observe::without_a_harmful_id(request.map(Body::new))
        })
        .map_request(compression::with_a_plain_accept_encoding)
        .layer(SetRequestIdLayer::new(REQUEST_ID, observe::CountedId))
        .layer(PropagateRequestIdLayer::new(REQUEST_ID))
        .layer(from_fn_with_state(app.metrics.clone(), observe::log_and_count))
        .map_response(move |response| with_common_headers(response, &app, &limit))
        .layer(CatchPanicLayer::custom(|_| Problem::from(problem::bug()).into_response()))
        .layer(ValidateRequestHeaderLayer::custom(require_a_host))
        .service(router)
}

/// Refuses an HTTP/1.1 request that does not have exactly one `Host` header, as RFC 9112 requires.
#[allow(clippy::result_large_err, reason = "tower-http chose the type")]
fn require_a_host(request: &mut Request) -> Result<(), Response> {
    match request.headers().get_all(header::HOST).iter().count() {
        1 => Ok(()),
        0 if request.version() < Version::HTTP_11 => Ok(()),
        _ => {
            let error = Code::Malformed.because("An HTTP/1.1 request needs one `Host` header.");
            Err(Unread(error.into()).into_response())
        }
    }
}

/// Adds the headers that do not depend on the route.
fn with_common_headers<B>(
    mut response: Response<B>,
    app: &App,
    limit: &ConnectionLimit,
) -> Response<B> {
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // Near the connection limit and during shutdown, tell the client not to reuse this connection,
    // since it may soon be closed.
    if limit.is_crowded() || app.shutdown.begun.is_cancelled() {
        headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

/// The layer that lets browsers call from `origins`, or `None` if no origin is given.
fn cors(origins: &[String]) -> Option<CorsLayer> {
    let named = origins.iter().filter(|origin| !origin.is_empty());
    let named: Vec<HeaderValue> = named.filter_map(|origin| origin.parse().ok()).collect();
    if named.is_empty() {
        return None;
    }
    let allows_any = named.iter().any(|origin| origin == "*");
    let allowed = if allows_any { AllowOrigin::any() } else { AllowOrigin::list(named) };
    let layer = CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([REQUEST_ID, header::RETRY_AFTER])
        .max_age(Duration::from_secs(3600));
    Some(layer)
}
