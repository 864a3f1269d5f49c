//! Flags, variables, and the `healthcheck` command.

use std::net::TcpListener;
use std::process::Command;

use reqwest::Method;

use super::*;

fn port(server: &Server) -> &str {
    server.address.rsplit(':').next().unwrap()
}

/// The one line that a command prints as it fails.
#[track_caller]
fn complaint(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{text}");
    assert!(text.starts_with("lifed: ") && text.lines().count() == 1, "{text}");
    text
}

#[test]
fn help_names_each_flag_and_its_variable() {
    let output = Server::command().arg("--help").output().unwrap();
    assert!(output.status.success());
    let help = String::from_utf8(output.stdout).unwrap();
    let flags = "host port workers queue time-limit max-body max-reply max-frames max-memory \
                 max-connections client-timeout idle-timeout drain-delay cors-origin log-format";
    for flag in flags.split(' ') {
        let variable = format!("LIFED_{}", flag.replace('-', "_").to_uppercase());
        assert!(help.contains(&format!("--{flag} ")) && help.contains(&variable), "{flag}");
    }
}

#[test]
fn a_host_that_has_the_name_of_a_command_leaves_the_variables_in_force() {
    let mut command = Server::command();
    let complaint = complaint(command.env("LIFED_QUEUE", "many").args(["--host", "render"]));
    assert!(complaint.contains("many"), "{complaint}");
}

#[test]
fn a_flag_wins_over_its_variable() {
    let variables = [("LIFED_MAX_BODY", "1KiB"), ("LIFED_MAX_FRAMES", "2")];
    let flags = ["--port", "0", "--max-frames", "5"];
    let server = Server::spawn(Server::command().envs(variables).args(flags));
    server.post("/next", padded(1024)).state();
    server.post("/next", padded(1025)).problem(413, "body_too_large");
    assert_eq!(server.post("/frames?generations=5", EXAMPLE).status, 200);
    server.post("/frames?generations=6", EXAMPLE).problem(422, "too_large");
    // --max-reply follows --max-body.
    server.post("/next?width=30&height=30", EXAMPLE).problem(422, "too_large");
}

#[test]
fn the_port_comes_from_the_flag_then_lifed_port_then_port() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let busy = listener.local_addr().unwrap().port().to_string();
    let busy = busy.as_str();
    for variables in [
        [("LIFED_PORT", busy), ("PORT", "0")],
        [("LIFED_PORT", ""), ("PORT", busy)],
        [("LIFED_PORT", "tcp://127.0.0.1:80"), ("PORT", busy)],
    ] {
        let line = complaint(Server::command().envs(variables));
        assert!(line.contains(&format!("127.0.0.1:{busy}")) && line.contains("--port"), "{line}");
        let server = Server::spawn(Server::command().envs(variables).args(["--port", "0"]));
        assert_eq!(server.get("/healthz").status, 200);
    }
}

#[test]
fn a_bad_setting_is_named_in_one_line() {
    for argument in [
        "--wrokers",
        "--workers=0",
        "--port=65536",
        "--queue=-1",
        "--max-body=lots",
        "--max-memory=256",
        "--time-limit=0s",
        "--client-timeout=30",
        "--cors-origin=example.com",
        "--log-format=xml",
        "--drain-delay",
    ] {
        let line = complaint(Server::command().arg(argument));
        assert!(argument.split('=').all(|part| line.contains(part)), "{line}");
    }
    for variable in ["LIFED_MAX_BODY", "LIFED_LOG_FORMAT", "LIFED_PORT", "PORT"] {
        let line = complaint(Server::command().env(variable, "lots"));
        assert!(line.contains(variable) && line.contains("lots"), "{line}");
    }
}

#[test]
fn healthcheck_tells_whether_the_server_answers() {
    let server = Server::start();
    let mut healthcheck = Server::command();
    healthcheck.arg("healthcheck").env("LIFED_HOST", "0.0.0.0").env("PORT", port(&server));
    assert!(healthcheck.status().unwrap().success());

    let stranger = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = stranger.local_addr().unwrap().port().to_string();
    let hang_up = std::thread::spawn(move || drop(stranger.accept()));
    assert!(complaint(healthcheck.args(["--port", &port])).contains(&port));
    hang_up.join().unwrap();
}

#[test]
fn browsers_may_call_only_from_the_listed_origins() {
    const ORIGIN: &str = "https://life.example";
    const ALLOWED: &str = "access-control-allow-origin";
    for (setting, allowed) in [
        ("", ""),
        ("https://other.example", ""),
        ("https://other.example,https://Life.example/", ORIGIN),
        ("*", "*"),
    ] {
        let server = Server::with(&["--cors-origin", setting]);
        let request = |method| server.request(method, "/next").header("origin", ORIGIN);
        let preflight = Reply::to(
            request(Method::OPTIONS)
                .header("access-control-request-method", "POST")
                .header("access-control-request-headers", "content-type"),
        );
        let [state, problem] =
            [EXAMPLE, "{"].map(|body| Reply::to(request(Method::POST).body(body)));
        assert_eq!([&preflight, &state, &problem].map(|reply| reply.header(ALLOWED)), [allowed; 3]);
        if !allowed.is_empty() {
            assert_eq!(preflight.header("access-control-allow-headers"), "content-type");
            assert!(problem.header("access-control-expose-headers").contains("retry-after"));
        }
    }
}
