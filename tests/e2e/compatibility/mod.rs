//! What earlier releases promised. A line of the files beside this one changes only with a fault
//! that it records, and then `CHANGELOG.md` gives the step to upgrade.
//!
//! A line of `exchanges.jsonl` is a request, with the server's `flags` if it needs any, and the
//! parts of its reply that are promised: not the wording of an error, nor the bytes of a picture.
//! A line of `commands.jsonl` is the same for the command line, with the start of any `files` that
//! it writes. A line of `usage.txt` is a command, and then flags and extensions that it takes.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Write};
use std::net::TcpStream;

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::command_line;
use crate::support::spec::SPEC;
use crate::support::waiting::await_metric;
use crate::support::{EXAMPLE, Pixels, Reply, Server};

const EXCHANGES: &str = include_str!("exchanges.jsonl");
const COMMANDS: &str = include_str!("commands.jsonl");
const USAGE: &str = include_str!("usage.txt");
const NAMES: &str = include_str!("names.txt");

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Exchange {
    flags: Vec<String>,
    /// The path of a stream that keeps a worker busy meanwhile.
    during: Option<String>,
    /// A method and a path.
    request: String,
    headers: BTreeMap<String, String>,
    /// JSON, or a file in a string.
    body: Option<Value>,
    /// Announces a body and never sends it.
    stalls: bool,
    status: u16,
    media_type: String,
    /// JSON replies by line, or a picture's frames as `colours` and `delay`.
    reply: Vec<Value>,
    /// The whole of a `raw` reply.
    file: Option<String>,
}

impl Exchange {
    fn all() -> impl Iterator<Item = Self> {
        EXCHANGES.lines().map(|line| serde_json::from_str(line).unwrap())
    }

    fn send(&self, server: &Server) -> Reply {
        let _stream = self.during.as_ref().map(|path| {
            let stream = server.request(Method::POST, path).send().unwrap();
            await_metric(server, "lifed_running_jobs", 1);
            stream
        });
        if self.stalls {
            return self.stall(server);
        }
        let (method, path) = self.request.split_once(' ').unwrap();
        let mut request = server.request(method.parse().unwrap(), path);
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        Reply::conforming(match &self.body {
            Some(Value::String(file)) => request.body(file.clone()),
            Some(json) => request.body(json.to_string()),
            None => request,
        })
    }

    fn stall(&self, server: &Server) -> Reply {
        let (mut stream, mut text) = (TcpStream::connect(&server.address).unwrap(), String::new());
        let head = format!("{} HTTP/1.1\r\nHost: lifed\r\nContent-Length: 9\r\n\r\n", self.request);
        stream.write_all(head.as_bytes()).unwrap();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        let headers = head.lines().filter_map(|line| line.split_once(": "));
        let headers = headers.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        Reply {
            status: head[9..12].parse().unwrap(),
            headers: headers.collect(),
            body: body.into(),
        }
    }
}

/// Whether `now` is `then`, but for any fields that were added.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            then.iter().all(|(name, then)| keeps(&now[name], then))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        _ => now == then,
    }
}

fn colours(pixels: Pixels) -> Vec<String> {
    let hex = |row: &Vec<u32>| row.iter().map(|colour| format!("{colour:06x}")).collect::<Vec<_>>();
    pixels.iter().map(|row| hex(row).join(" ")).collect()
}

fn words(text: &str) -> BTreeSet<&str> {
    text.split(|letter: char| !letter.is_alphanumeric() && !"_-+/.".contains(letter)).collect()
}

#[test]
fn recorded_requests_get_their_recorded_replies() {
    let shared = Server::start();
    for exchange in Exchange::all() {
        let flags: Vec<_> = exchange.flags.iter().map(String::as_str).collect();
        let own = (!flags.is_empty()).then(|| Server::with(&flags));
        let reply = exchange.send(own.as_ref().unwrap_or(&shared));
        let media_type = reply.header("content-type").split(';').next().unwrap();
        assert_eq!(
            (reply.status, media_type),
            (exchange.status, &*exchange.media_type),
            "{exchange:?}"
        );
        let frame = |(pixels, delay)| json!({ "colours": colours(pixels), "delay": delay });
        let now = match media_type {
            "image/png" => json!([{ "colours": colours(reply.png()) }]),
            "image/gif" => reply.gif().into_iter().map(frame).collect(),
            _ if media_type.ends_with("json") => json!(reply.lines()),
            _ => json!([]),
        };
        assert!(keeps(&now, &json!(exchange.reply)), "{exchange:?} now gets {now}");
        exchange.file.inspect(|file| assert_eq!(&reply.text(), file));
    }
}

#[test]
fn recorded_commands_print_their_recorded_lines() {
    let folder = tempfile::tempdir().unwrap();
    for line in COMMANDS.lines() {
        let then: Value = serde_json::from_str(line).unwrap();
        let arguments = then["arguments"].as_array().unwrap().iter().filter_map(Value::as_str);
        let mut command = Server::command();
        command.args(arguments).current_dir(&folder);
        let output = command_line::run(&mut command, then["input"].as_str().unwrap());
        let text = String::from_utf8(output.stdout).unwrap();
        let lines =
            text.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|_| json!(line)));
        assert_eq!(json!(output.status.code()), then["status"], "{line}");
        assert!(keeps(&lines.collect(), &then["reply"]), "{line} now prints {text}");
        for (name, start) in then["files"].as_object().into_iter().flatten() {
            let file = std::fs::read(folder.path().join(name)).unwrap();
            assert!(file.starts_with(start.as_str().unwrap().as_bytes()), "{line}");
        }
    }
}

#[test]
fn every_saved_state_still_opens() {
    let server = Server::start();
    let mut opened = BTreeSet::new();
    for saved in Exchange::all().flat_map(|exchange| exchange.reply) {
        let output = match saved["pattern"].as_str() {
            _ if saved["partial"] == true => continue,
            Some(file) if file.starts_with("[M2]") => "macrocell",
            Some(file) if file.starts_with("#CXRLE") => "rle",
            Some(_) => "plaintext",
            None if saved["board"].is_array() => "board",
            None if saved["cells"].is_array() => "cells",
            None if saved["bits"].is_string() => "bits",
            None => continue,
        };
        let now = server.call(&format!("/simulate?generations=0&output={output}"), &saved).state();
        let mut state = saved.as_object().unwrap().clone();
        state.retain(|name, _| {
            !["fate", "period", "displacement", "objects", "born", "died"].contains(&&**name)
        });
        assert!(keeps(&now, &state.into()), "{saved} now opens as {now}");
        opened.insert(output);
    }
    assert_eq!(opened.len(), 6, "{opened:?}");
}

#[test]
fn flags_variables_and_metrics_keep_their_names() {
    let server = Server::start();
    server.post("/next", EXAMPLE);
    let help = Server::command().arg("--help").output().unwrap().stdout;
    let text = String::from_utf8(help).unwrap() + &server.get("/metrics").text();
    let text = text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n");
    let known = words(&text);
    let recorded = NAMES.lines().filter(|line| !line.starts_with('#'));
    let recorded: BTreeSet<_> = recorded.flat_map(str::split_whitespace).collect();
    assert_eq!(Vec::from_iter(recorded.difference(&known)), [&""; 0], "these are gone");
    // Each flag of the server has a variable.
    let is_promised =
        |name: &&&str| ["LIFED_", "lifed_", "process_"].iter().any(|start| name.starts_with(start));
    assert_eq!(
        Vec::from_iter(known.difference(&recorded).filter(is_promised)),
        [&""; 0],
        "record these"
    );
}

#[test]
fn each_command_has_just_its_recorded_flags_and_extensions() {
    let mut recorded = BTreeMap::<_, BTreeSet<_>>::new();
    for (command, names) in USAGE.lines().map(|line| line.split_once(' ').unwrap()) {
        recorded.entry(command).or_default().extend(names.split(' '));
    }
    assert_eq!(recorded.len(), 7);
    for (command, names) in recorded {
        let help = Server::command().args([command, "--help"]).output().unwrap().stdout;
        let help = String::from_utf8(help).unwrap();
        let mut listed = words(&help);
        listed.retain(|word| word.starts_with(['-', '.']) && word.contains(char::is_alphabetic));
        assert_eq!(listed, names, "{command}");
    }
}

#[test]
fn the_record_covers_the_whole_spec() {
    let keys =
        |object: &'static Value| object.as_object().into_iter().flatten().map(|entry| &**entry.0);
    let mut names: Vec<_> = keys(&SPEC["paths"]).collect();
    for schema in SPEC["components"]["schemas"].as_object().unwrap().values() {
        names.extend(keys(&schema["properties"]).chain(keys(&schema["allOf"][1]["properties"])));
        names.extend(schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str));
    }
    let recorded = words(EXCHANGES);
    names.retain(|name| !recorded.contains(name));
    names.sort();
    // An error's words may change, and no request can ask for a bug.
    assert_eq!(names, ["detail", "internal", "title"]);
}
