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

/// From the outside in. As one `Router::layer`, these would be boxed and cloned for each request.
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

/// RFC 9112 asks for this.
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

fn with_common_headers<B>(
    mut response: Response<B>,
    app: &App,
    limit: &ConnectionLimit,
) -> Response<B> {
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // A client that is told need not find its connection closed under its next request.
    if limit.are_crowded() || app.shutdown.begun.is_cancelled() {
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
