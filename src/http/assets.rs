//! The files that are built into the binary: the spec, its viewer and the playground.

use std::convert::Infallible;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use axum::Router;
use axum::body::{self, Body, Bytes};
use axum::extract::Request;
use axum::http::{Extensions, HeaderMap, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, get, get_service};
use futures_util::stream;
use headers::{HeaderMapExt, IfNoneMatch};
use include_dir::{Dir, include_dir};
use swagger_ui_dist::{ApiDefinition, OpenApiSource};
use tower_http::compression::{CompressionLayer, CompressionLevel};

/// Nothing inline, and nothing from another host. Swagger UI has its icons as `data:` URLs, and
/// shows a picture from `/render` through a `blob:`.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
                      img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let has_body = |status, _, _: &HeaderMap, _: &Extensions| status != StatusCode::NOT_MODIFIED;
    // This runs on the threads that serve connections, and Swagger UI is large.
    let gzip = CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(has_body);
    let spec = file("application/yaml", include_bytes!("../../openapi.yaml"));
    let files = WEB.files().filter_map(|entry| {
        let name = entry.path().to_str()?;
        let (path, media_type) = match name.split_once('.')? {
            ("playground", "html") => ("/".into(), "text/html; charset=utf-8"),
            (page, "html") => (format!("/{page}"), "text/html; charset=utf-8"),
            (_, "css") => (format!("/assets/{name}"), "text/css; charset=utf-8"),
            (_, "js") => (format!("/assets/{name}"), "text/javascript; charset=utf-8"),
            (_, "svg") => (format!("/assets/{name}"), "image/svg+xml"),
            _ => return None,
        };
        Some((path, file(media_type, entry.contents())))
    });
    files
        .fold(Router::new(), |router, (path, file)| router.route(&path, file))
        .route("/openapi.yaml", spec)
        .merge(swagger_ui())
        .route_layer(middleware::from_fn(revalidate))
        .route_layer(gzip)
        // Relative, as are all links of the pages, so that a proxy may add a path prefix.
        .route("/docs/", get(Redirect::permanent("../docs")))
}

fn file<S: Clone + Send + Sync + 'static>(
    media_type: &'static str,
    bytes: &'static [u8],
) -> MethodRouter<S> {
    get(([(header::CONTENT_TYPE, media_type), (header::CONTENT_SECURITY_POLICY, POLICY)], bytes))
}

/// Only the script and its style. The package's own page has an inline script and absolute paths.
fn swagger_ui<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let package = swagger_ui_dist::generate_routes(ApiDefinition {
        uri_prefix: "/assets",
        api_definition: OpenApiSource::Uri(""),
        title: None,
    });
    Router::new()
        .route("/assets/swagger-ui-bundle.js", get_service(package.clone()))
        .route("/assets/swagger-ui.css", get_service(package))
}

/// Lets a cache keep a file, but has it ask each time, so that an upgrade shows at once.
async fn revalidate(mut request: Request, next: Next) -> Response {
    if request.method() == Method::HEAD {
        // The tag needs the body, which axum drops afterwards.
        *request.method_mut() = Method::GET;
    }
    let cached = request.headers().typed_get::<IfNoneMatch>();
    let (parts, body) = next.run(request).await.into_parts();
    let bytes = body::to_bytes(body, usize::MAX).await.expect("the files are in memory");
    // Every replica gives the same tag. It is weak because it also stands for the gzipped file.
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&bytes);
    let tag = format!("W/\"{hash:016x}\"");
    let headers = [
        (header::CACHE_CONTROL, "no-cache"),
        (header::ETAG, &tag),
        (header::VARY, "accept-encoding"),
    ];
    if parts.status.is_success()
        && cached
            .zip(tag.parse().ok())
            .is_some_and(|(cached, tag)| !cached.precondition_passes(&tag))
    {
        // axum would give a plain empty body `content-length: 0`, which is not the file's length.
        let of_no_length = Body::from_stream(stream::empty::<Result<Bytes, Infallible>>());
        return (StatusCode::NOT_MODIFIED, headers, of_no_length).into_response();
    }
    (parts, headers, Body::from(bytes)).into_response()
}
