//! How the pages are served. `tests/browser` uses them.

use std::path::Path;

use reqwest::Method;
use serde_json::Value;

use crate::support::spec::SPEC;
use crate::support::{Reply, Server};

#[test]
fn every_file_of_the_pages_is_served_as_it_is() {
    let server = Server::start();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let (path, media_type) = match name.split_once('.').unwrap() {
            // A hidden file, such as a Mac's .DS_Store.
            ("", _) => continue,
            ("playground", "html") => ("/".into(), "text/html"),
            (page, "html") => (format!("/{page}"), "text/html"),
            (_, "js") => (format!("/assets/{name}"), "text/javascript"),
            (_, "css") => (format!("/assets/{name}"), "text/css"),
            (_, "svg") => (format!("/assets/{name}"), "image/svg+xml"),
            _ => panic!("{name} is of no known kind"),
        };
        let reply = server.get(&path);
        assert_eq!(reply.status, 200, "{path}");
        assert!(reply.header("content-type").starts_with(media_type), "{path}");
        assert_eq!(reply.text(), std::fs::read_to_string(entry.path()).unwrap(), "{path}");
    }
}

#[test]
fn the_pages_allow_no_inline_code_and_no_other_host() {
    let server = Server::start();
    for page in ["/", "/docs"] {
        let reply = server.get(page);
        let policy = reply.header("content-security-policy");
        assert!(policy.starts_with("default-src 'none';"), "{policy}");
        for directive in policy.split(';') {
            let mut words = directive.split_whitespace();
            let allowed: &[&str] = match words.next() {
                Some("img-src") => &["'self'", "data:", "blob:"],
                _ => &["'self'", "'none'"],
            };
            assert!(words.all(|source| allowed.contains(&source)), "{directive}");
        }
    }
}

#[test]
fn a_cache_must_ask_and_is_told_whether_its_copy_is_current() {
    let (server, replica) = (Server::start(), Server::start());
    for path in ["/", "/openapi.yaml", "/assets/api.js", "/assets/swagger-ui-bundle.js"] {
        let ask =
            |tag: &str| Reply::to(replica.request(Method::GET, path).header("if-none-match", tag));
        let first = server.get(path);
        assert_eq!(first.header("cache-control"), "no-cache");

        let current = ask(first.header("etag"));
        assert_eq!((current.status, current.body.len()), (304, 0), "{path}");
        let head = Reply::to(server.request(Method::HEAD, path));
        assert_eq!(head.header("etag"), first.header("etag"), "{path}");

        let other = server.get("/docs");
        let stale = ask(other.header("etag"));
        assert!(stale.status == 200 && stale.body == first.body, "{path}");
    }
}

#[test]
fn a_tag_matches_in_a_list_without_its_weak_mark_or_as_a_star() {
    let server = Server::start();
    let first = server.get("/docs");
    let tag = first.header("etag");
    for (lines, status) in [
        (&[&*format!(r#""other", {tag} ,W/"third""#)][..], 304),
        (&[r#""other""#, tag], 304),
        (&[tag.strip_prefix("W/").unwrap()], 304),
        (&["*"], 304),
        (&[r#""other", "*""#], 200),
    ] {
        let request = lines.iter().fold(server.request(Method::GET, "/docs"), |request, line| {
            request.header("if-none-match", *line)
        });
        assert_eq!(Reply::to(request).status, status, "{lines:?}");
    }
    let post = server.request(Method::POST, "/docs").header("if-none-match", "*");
    Reply::to(post).problem(405, "method_not_allowed");
}

#[test]
fn a_304_has_the_cache_headers_of_its_200_and_describes_no_body() {
    let server = Server::start();
    for method in [Method::GET, Method::HEAD] {
        for encoding in ["gzip", "identity"] {
            let request =
                || server.request(method.clone(), "/").header("accept-encoding", encoding);
            let whole = Reply::to(request());
            let current = Reply::to(request().header("if-none-match", whole.header("etag")));
            assert_eq!((current.status, current.header("vary")), (304, "accept-encoding"));
            for name in ["cache-control", "etag", "vary"] {
                assert_eq!(current.header(name), whole.header(name), "{method} {encoding}");
            }
            for name in ["content-length", "content-encoding", "transfer-encoding"] {
                assert_eq!(current.header(name), "", "{name} for {method} {encoding}");
            }
            assert_eq!(whole.header("content-encoding") == "gzip", encoding == "gzip");
        }
    }
}

#[test]
fn every_error_code_is_explained_where_its_type_points() {
    let page = Server::start().get("/docs").text();
    let anchors = page.split("<p id=\"").skip(1).map(|entry| entry.split('"').next().unwrap());
    assert_eq!(Value::from_iter(anchors), SPEC["components"]["schemas"]["ErrorCode"]["enum"]);
}

#[test]
fn the_rest_of_the_viewers_package_is_not_served() {
    let server = Server::start();
    for path in ["/assets", "/assets/", "/assets/oauth2-redirect.html", "/assets/nothing.js"] {
        server.get(path).problem(404, "not_found");
    }
    for path in ["/", "/docs", "/assets/swagger-ui.css"] {
        server.post(path, "").problem(405, "method_not_allowed");
    }
}

#[test]
fn the_pages_have_their_own_labels_in_the_metrics() {
    let server = Server::start();
    let paths = [("/", "/"), ("/docs", "/docs"), ("/assets/swagger-ui.css", "asset")];
    for (path, label) in paths {
        server.get(path);
        let metrics = server.get("/metrics").text();
        assert!(metrics.contains(&format!("route=\"{label}\"")), "{path}: {metrics}");
    }
}
