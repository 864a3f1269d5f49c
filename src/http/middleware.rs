//! What stands between a connection and the routes: a catch for panics, and then CORS.

use std::any::Any;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderValue, Method, header};
use axum::response::{IntoResponse, Response};
use hyper_util::service::TowerToHyperService;
use tower_http::catch_panic::{CatchPanic, ResponseForPanic};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::observe;
use super::problem::{self, Problem};

pub type Service = TowerToHyperService<CatchPanic<Router, Bug>>;

pub fn around(mut router: Router, cors_origins: &[String]) -> Service {
    if let Some(cors) = cors(cors_origins) {
        router = router.layer(cors);
    }
    TowerToHyperService::new(CatchPanic::custom(router, Bug))
}

#[derive(Clone)]
pub struct Bug;

impl ResponseForPanic for Bug {
    type ResponseBody = Body;

    fn response_for_panic(&mut self, _cause: Box<dyn Any + Send>) -> Response {
        Problem::from(problem::bug()).into_response()
    }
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
        .max_age(Duration::from_secs(3600));
    Some(layer)
}
