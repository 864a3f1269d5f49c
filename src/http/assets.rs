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

/// The pages' Content-Security-Policy: nothing inline, and nothing from another host. It allows
/// `data:` images for Swagger UI's icons, and `blob:` images so that Swagger UI can show a reply of
/// `/render`.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
                      img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

/// The files of the two pages.
static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");

/// The routes of all built-in files.
pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let mut router = Router::new();
    for entry in WEB.files() {
        let name = entry.path().to_string_lossy();
        let Some((stem, extension)) = name.split_once('.') else { continue };
        let Some(media_type) = media_type(extension) else { continue };
        let path = match extension {
            "html" if stem == "playground" => "/".to_owned(),
            "html" => format!("/{stem}"),
            _ => format!("/assets/{name}"),
        };
        router = router.route(&path, file(media_type, entry.contents()));
    }

    let has_body = |status, _, _: &HeaderMap, _: &Extensions| status != StatusCode::NOT_MODIFIED;
    // The fastest level, since this runs on the threads that serve connections.
    let gzip = CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(has_body);
    router
        .route("/openapi.yaml", file("application/yaml", include_bytes!("../../openapi.yaml")))
        .merge(swagger_ui())
        .route_layer(middleware::from_fn(revalidate))
        .route_layer(gzip)
        // The redirect is relative, as all links of the pages are, so a proxy may add a path prefix.
        .route("/docs/", get(Redirect::permanent("../docs")))
}

/// The media type of the files with this extension, or `None` if such files are not served.
fn media_type(extension: &str) -> Option<&'static str> {
    match extension {
        "html" => Some("text/html; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}

/// A route that always answers with `bytes`.
fn file<S: Clone + Send + Sync + 'static>(
    media_type: &'static str,
    bytes: &'static [u8],
) -> MethodRouter<S> {
    get(([(header::CONTENT_TYPE, media_type), (header::CONTENT_SECURITY_POLICY, POLICY)], bytes))
}

/// The routes of Swagger UI's script and stylesheet. The package's own page is not served, since it
/// has an inline script and absolute paths.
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

/// Middleware that gives each file an ETag, and answers 304 if the client's copy is current. A
/// cache must ask each time, so that an upgrade shows at once.
async fn revalidate(mut request: Request, next: Next) -> Response {
    if request.method() == Method::HEAD {
        // The tag is a hash of the body, so fetch the body. axum removes it from the reply later.
        *request.method_mut() = Method::GET;
    }
    let cached_tags = request.headers().typed_get::<IfNoneMatch>();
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
        && let Some(cached_tags) = cached_tags
        && let Ok(tag) = tag.parse()
        && !cached_tags.precondition_passes(&tag)
    {
        // axum would give a plain empty body `content-length: 0`, which is not the file's length.
        let body_of_unknown_length =
            Body::from_stream(stream::empty::<Result<Bytes, Infallible>>());
        return (StatusCode::NOT_MODIFIED, headers, body_of_unknown_length).into_response();
    }
    (parts, headers, Body::from(bytes)).into_response()
}
