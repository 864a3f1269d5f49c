//! Every route. A request passes `observe`, a catch for panics and CORS on its way to one.

use std::any::Any;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, get, on};
use hyper_util::service::TowerToHyperService;
use tower_http::catch_panic::{CatchPanic, ResponseForPanic};
use tower_http::compression::CompressionLayer;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::problem::{self, Unread};
use super::{App, assets, jobs, observe};
use crate::error::{Code, quote};
use crate::job::Route;

pub type Routes = TowerToHyperService<CatchPanic<Router, Bug>>;

pub(super) fn all(app: Arc<App>, cors_origins: &[String]) -> Routes {
    let mut router = Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics).layer(CompressionLayer::new()))
        .merge(assets::router());
    for route in Route::ALL {
        let methods = if route == Route::Render {
            MethodFilter::POST.or(MethodFilter::GET)
        } else {
            MethodFilter::POST
        };
        let handler = move |State(app), request: Request| jobs::answer(app, route, request);
        router = router.route(route.path(), on(methods, handler));
    }
    router = router.fallback(not_found).method_not_allowed_fallback(method_not_allowed);
    if let Some(cors) = cors(cors_origins) {
        router = router.layer(cors);
    }
    TowerToHyperService::new(CatchPanic::custom(router.with_state(app), Bug))
}

#[derive(Clone)]
pub struct Bug;

impl ResponseForPanic for Bug {
    type ResponseBody = Body;

    fn response_for_panic(&mut self, _cause: Box<dyn Any + Send>) -> Response {
        problem::bug().into_response()
    }
}

async fn readiness(State(app): State<Arc<App>>) -> impl IntoResponse {
    match app.shutdown.begun.is_cancelled() {
        false => (StatusCode::OK, "ready\n"),
        true => (StatusCode::SERVICE_UNAVAILABLE, "draining\n"),
    }
}

async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, media_type)], app.metrics.encode(&app.pool, &app.memory))
}

async fn not_found(uri: Uri) -> Unread {
    let routes = Route::ALL.map(Route::path).join(", ");
    Unread(Code::NotFound.because(format!(
        "There is no {}. Post to one of {routes}, or see /docs.",
        quote(uri.path())
    )))
}

async fn method_not_allowed(method: Method, uri: Uri) -> Unread {
    let right =
        if Route::ALL.iter().any(|route| route.path() == uri.path()) { "POST" } else { "GET" };
    let detail =
        format!("{} does not take {}. Use {right}.", quote(uri.path()), quote(method.as_str()));
    Unread(Code::MethodNotAllowed.because(detail))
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
        .expose_headers([observe::REQUEST_ID, header::RETRY_AFTER])
        .max_age(std::time::Duration::from_secs(3600));
    Some(layer)
}
