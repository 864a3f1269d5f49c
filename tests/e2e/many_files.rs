//! Several files in one command, and the command line's time limit.

use std::fs;
use std::io::BufRead;
use std::process::Output;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::command_line::{ENDLESS, assert_fails, lifed, printed, run};
use crate::support::{EXAMPLE, GLIDER, R_PENTOMINO, Server, gzip, npy};

/// A request that no machine could finish.
const ENDLESS_REQUEST: &str =
    r#"{"soup":1,"width":509,"height":503,"topology":"torus","rule":"B2/S","generations":1e18}"#;
#[cfg(unix)]
const SHORT_REQUEST: &str = r#"{"pattern":"3o!","generations":2}"#;

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

fn run_in(folder: &TempDir, arguments: &str) -> Output {
    run(lifed(arguments).current_dir(folder), "")
}

fn json_lines(text: &[u8]) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

/// The lines of a command that fails with status 1, and says `words` on standard error.
#[track_caller]
fn lines_despite_failure(mut output: Output, words: &str) -> Vec<Value> {
    let lines = json_lines(&std::mem::take(&mut output.stdout));
    assert_fails(output, 1, words);
    lines
}

#[test]
fn each_file_gets_the_reply_of_its_route_with_its_path() {
    let server = Server::start();
    let folder = folder_with(&[("b.rle", GLIDER), ("a.json", EXAMPLE)]);
    fs::write(folder.path().join("c.rle.gz"), gzip(R_PENTOMINO.as_bytes())).unwrap();
    for (arguments, route) in [
        ("next", "/next"),
        ("simulate --generations 9", "/simulate?generations=9"),
        ("analyze --census false", "/analyze?census=false"),
    ] {
        let mut command = lifed(&format!("{arguments} b.rle a.json --output rle c.rle.gz b.rle"));
        let lines = json_lines(&printed(run(command.current_dir(&folder), "")));
        let separator = if route.contains('?') { '&' } else { '?' };
        let mut expected = Vec::new();
        for name in ["b.rle", "a.json", "c.rle.gz", "b.rle"] {
            let body = fs::read(folder.path().join(name)).unwrap();
            let mut state = server.post(&format!("{route}{separator}output=rle"), body).state();
            state["file"] = json!(name);
            expected.push(state);
        }
        assert_eq!(lines, expected, "{arguments}");
    }
}

#[test]
fn one_file_is_named_only_on_request() {
    let folder = folder_with(&[("a.rle", GLIDER)]);
    let plain = printed(run_in(&folder, "next a.rle"));
    assert!(plain.starts_with(br#"{"pattern":"#));
    let named = printed(run_in(&folder, "next --with-filename a.rle"));
    assert_eq!(named, [br#"{"file":"a.rle","#, &plain[1..]].concat());
    let piped = printed(run(&mut lifed("next --with-filename"), GLIDER));
    assert_eq!(piped, [br#"{"file":"-","#, &plain[1..]].concat());
}

#[test]
fn a_file_that_fails_gets_an_error_and_the_rest_go_on() {
    let folder = folder_with(&[
        ("ragged", "[[0,1],[1]]"),
        ("raw", r#"{"pattern": "3o!", "raw": true}"#),
        ("empty", ""),
        ("good", GLIDER),
    ]);
    fs::create_dir(folder.path().join("folder")).unwrap();
    fs::write(folder.path().join("array"), npy::file("|u1", &[1, 3], &[1; 3])).unwrap();
    let mut command = lifed("next ragged missing folder raw empty - array good");
    let output = run(command.current_dir(&folder), "3o!");
    let lines = lines_despite_failure(output, "5 of the files failed");

    assert_eq!(lines.len(), 8);
    for (line, (name, words)) in lines.iter().zip([
        ("ragged", "Row 1"),
        ("missing", "Cannot read"),
        ("folder", "is a directory"),
        ("raw", "`raw`"),
        ("empty", "Give a file"),
    ]) {
        assert_eq!(line["file"], name);
        assert!(line["error"]["detail"].as_str().unwrap().contains(words), "{line}");
    }
    assert_eq!(lines[0]["error"]["code"], "not_rectangular");
    for (line, (name, population)) in lines[5..].iter().zip([("-", 3), ("array", 1), ("good", 5)]) {
        assert_eq!(line["file"], name);
        assert_eq!(line["population"], population, "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn any_name_stays_text_on_one_line() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let folder = tempfile::tempdir().unwrap();
    let names = [&b"two\nlines"[..], b"\"a\\b\"", b"caf\xe9", b"-x"].map(OsStr::from_bytes);
    for name in names {
        fs::write(folder.path().join(name), GLIDER).unwrap();
    }
    let lines = json_lines(&printed(run(lifed("next --").args(names).current_dir(&folder), "")));
    let printed_names: Vec<_> = lines.iter().map(|line| &line["file"]).collect();
    assert_eq!(printed_names, ["two\nlines", "\"a\\b\"", "caf\u{fffd}", "-x"]);
}

#[test]
fn thousands_of_files_keep_their_order() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = lifed("simulate --generations 0 --output none --workers 4 --max-memory 1MiB");
    for length in 1..=2000 {
        fs::write(folder.path().join(length.to_string()), format!("{length}o!")).unwrap();
        command.arg(length.to_string());
    }
    let lines = json_lines(&printed(run(command.current_dir(&folder), "")));
    assert_eq!(lines.len(), 2000);
    for (length, line) in (1..).zip(lines) {
        assert_eq!(line["file"], length.to_string());
        assert_eq!(line["population"], length);
    }
}

#[test]
fn files_that_fit_in_memory_one_at_a_time_all_succeed() {
    // The board takes 2 MB, so no two of them fit at once.
    let large = r#"{"soup": 1, "width": 4000, "height": 4000, "output": "none"}"#;
    let folder = folder_with(&[("large", large), ("small", GLIDER)]);
    let arguments = format!("next --max-memory 4MiB{}", " large large small".repeat(4));
    let alone = printed(run_in(&folder, &format!("{arguments} --workers 1")));
    let together = printed(run_in(&folder, &format!("{arguments} --workers 4")));
    assert_eq!(json_lines(&alone).len(), 12);
    assert_eq!(json_lines(&together), json_lines(&alone));
}

#[test]
fn the_lines_are_saved_even_if_a_file_fails() {
    let folder = folder_with(&[("a.rle", GLIDER)]);
    assert_fails(run_in(&folder, "next a.rle missing -o out.jsonl"), 1, "1 of the files failed");
    let lines = json_lines(&fs::read(folder.path().join("out.jsonl")).unwrap());
    assert_eq!(lines[0]["population"], 5);
    assert_eq!(lines[1]["error"]["code"], "invalid_request");
}

#[test]
fn wrong_flags_are_one_error_and_not_one_for_each_file() {
    let folder = folder_with(&[("a", GLIDER), ("b", GLIDER)]);
    for (arguments, words) in [
        ("next a b --raw", "lines of JSON"),
        ("next a b --output npy", "lines of JSON"),
        ("next a b -o out.rle", ".jsonl"),
        ("next a --with-filename --raw", "lines of JSON"),
        ("simulate a b --generations soon", "whole number"),
        ("next a b --pattern 3o!", "--pattern"),
        ("next --with-filename --pattern 3o!", "needs a FILE"),
        ("next a b --batch", "--batch"),
        ("next a --batch --with-filename", "--batch"),
        ("next - a -", "only once"),
        ("frames a b --generations 1", "'b'"),
        ("next a --time-limit 0s", "above 0"),
        ("--time-limit 1s next a", "after the command"),
    ] {
        assert_fails(run_in(&folder, arguments), 2, words);
    }
    assert!(!folder.path().join("out.rle").exists());
}

#[test]
#[cfg(unix)]
fn a_closed_pipe_ends_the_files_quietly() {
    let folder = folder_with(&[("short", SHORT_REQUEST), ("endless", ENDLESS_REQUEST)]);
    let mut process = lifed("simulate short endless").current_dir(&folder).spawn().unwrap();
    let first = std::io::BufReader::new(process.stdout.take().unwrap()).lines().next();
    assert!(first.unwrap().unwrap().starts_with(r#"{"file":"short""#));
    printed(process.wait_with_output().unwrap());
}

#[test]
fn the_time_limit_ends_one_job() {
    for operation in ["simulate", "render", "frames --every 1e18"] {
        let folder = tempfile::tempdir().unwrap();
        let arguments = format!("{operation} --soup 1 {ENDLESS} --time-limit 50ms -o out");
        assert_fails(run_in(&folder, &arguments), 1, "Raise --time-limit");
        assert!(!folder.path().join("out").exists());
    }
}

#[test]
fn the_time_limit_is_for_each_file_and_each_request_of_a_batch() {
    // This takes enough work to be checked, so it would fail if the clock were shared.
    let modest = r#"{"soup":1,"width":256,"height":256,"generations":100,"output":"none"}"#;
    let batch = format!("{ENDLESS_REQUEST}\n{modest}\n");
    let folder =
        folder_with(&[("endless", ENDLESS_REQUEST), ("modest", modest), ("batch", &batch)]);
    for arguments in ["endless modest", "--batch batch"] {
        let output = run_in(&folder, &format!("simulate {arguments} --time-limit 1s --workers 1"));
        let lines = lines_despite_failure(output, "1 of the");
        let error = &lines[0]["error"];
        assert_eq!(error["code"], "time_limit");
        assert!(error["generation"].is_u64(), "{error}");
        assert!(error["detail"].as_str().unwrap().contains("Raise --time-limit"), "{error}");
        assert_eq!(lines[1]["generation"], 100, "{arguments}");
    }
}
