//! One job with no server.

use std::fs;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use flate2::read::GzDecoder;

use crate::arrays::{after, soups};
use crate::oracle::Edges;
#[cfg(unix)]
use crate::support::waiting::eventually;
use crate::support::{EXAMPLE, GLIDER, GOSPER_GUN, R_PENTOMINO, Server, gzip, npy};

/// Chaos that neither settles nor repeats.
pub const ENDLESS: &str =
    "--generations 1e18 --rule B2/S --topology torus --width 509 --height 503";

pub fn lifed(arguments: &str) -> Command {
    let mut command = Server::command();
    command
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = piped.spawn().unwrap();
    // It may rightly fail without reading.
    process.stdin.take().unwrap().write_all(input.as_ref()).ok();
    process.wait_with_output().unwrap()
}

#[track_caller]
pub fn printed(output: Output) -> Vec<u8> {
    assert_eq!(
        (output.status.code(), String::from_utf8_lossy(&output.stderr)),
        (Some(0), "".into())
    );
    output.stdout
}

#[track_caller]
pub fn assert_fails(output: Output, status: i32, words: &str) {
    let line = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), line.lines().count()), (Some(status), 1), "{line}");
    assert!(line.starts_with("lifed: ") && line.contains(words), "{line}");
    assert!(
        !line.contains("curl") && !line.contains("query") && output.stdout.is_empty(),
        "{line}"
    );
}

fn files_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    entries.map(|name| name.into_string().unwrap()).collect()
}

#[test]
fn every_operation_prints_the_bytes_of_its_route() {
    let server = Server::start();
    for (operation, query, body) in [
        ("next", "", EXAMPLE.as_bytes()),
        ("next", "x=-7&y=-1e3&window=-9,-1001,5,5&output=BOARD", GLIDER.as_bytes()),
        ("next", "pattern=3o!&raw=true", b""),
        ("simulate", "generations=1e9&output=macrocell&raw=true", &gzip(GOSPER_GUN.as_bytes())),
        ("simulate", "generations=7&topology=torus&rule=B36/S23&raw=false", EXAMPLE.as_bytes()),
        ("next", "soup=7&density=0.3&width=70&height=9&changes=true&output=bits", b""),
        ("analyze", "max_generations=2000", R_PENTOMINO.as_bytes()),
        ("analyze", "census=false&generation=5", GLIDER.as_bytes()),
        ("frames", "generations=10&every=4", EXAMPLE.as_bytes()),
        ("render", "pattern=loafer&generations=7&format=gif&follow=true", b""),
        ("render", "generations=30&size=99&live=1f6feb", GOSPER_GUN.as_bytes()),
        ("render", "generations=8&format=gif&delay=50&grid=cccccc", GLIDER.as_bytes()),
    ] {
        let reply = server.post(&format!("/{operation}?{query}"), body.to_vec());
        assert_eq!(reply.status, 200, "{}", reply.text());
        let mut command = lifed(operation);
        for (name, value) in query.split('&').filter_map(|option| option.split_once('=')) {
            command.arg(format!("--{}", name.replace('_', "-"))).arg(value);
        }
        assert!(printed(run(&mut command, body)) == reply.body, "{operation} {query}");
    }
}

#[test]
fn a_batch_prints_the_bytes_of_its_route() {
    let (server, body) =
        (Server::start(), format!("{EXAMPLE}\n\n[[2]]\n{{\"pattern\": \"3o!\"}}\n"));
    for (arguments, path) in [
        ("next --batch", "/batch/next"),
        ("simulate --batch --generations 9", "/batch/simulate?generations=9"),
        ("analyze --output none --batch", "/batch/analyze?output=none"),
    ] {
        let mut output = run(&mut lifed(arguments), &body);
        assert!(std::mem::take(&mut output.stdout) == server.post(path, body.clone()).body);
        assert_fails(output, 1, "1 of the batch's requests failed");
    }
    assert_fails(run(&mut lifed("next --batch --raw"), &body), 2, "`raw`");
    assert_fails(run(&mut lifed("next"), &body), 1, "--batch");
    let soups = run(&mut lifed("next --batch - --soup 1 --width 2 --height 2"), "{\"density\":1}");
    assert!(printed(soups).starts_with(br#"{"board":[[1,1],[1,1]]"#));
    assert_fails(run(&mut lifed("frames --batch"), &body), 2, "--batch");
}

#[test]
fn an_extension_chooses_the_format() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("in"), GLIDER).unwrap();
    for (arguments, name, path) in [
        ("next", "a.rle", "/next?raw=true&output=rle"),
        ("next", "a.MC", "/next?raw=true&output=macrocell"),
        ("next", "a.cells", "/next?raw=true&output=plaintext"),
        ("next", "a.lif", "/next?raw=true&output=cells"),
        ("next", "a.csv", "/next?raw=true&output=board"),
        ("next", "a.pbm", "/next?raw=true&output=bits"),
        ("next", "a.json", "/next"),
        ("next", "a", "/next"),
        ("next --output RLE --raw", "a.rle", "/next?raw=true&output=rle"),
        ("next --output macrocell", "a.json", "/next?output=macrocell"),
        ("next --raw", "a.txt", "/next?raw=true"),
        ("analyze", "ash.rle", "/analyze?raw=true&output=rle"),
        ("analyze", "ash.json", "/analyze"),
        ("frames --generations 2", "a.jsonl", "/frames?generations=2"),
        ("render", "a.png", "/render"),
        ("render", "a.gif", "/render?format=gif"),
    ] {
        let mut command = lifed(&format!("{arguments} in -o {name}"));
        assert!(printed(run(command.current_dir(&folder), "")).is_empty());
        let file = fs::read(folder.path().join(name)).unwrap();
        assert!(file == server.post(path, GLIDER).body, "{arguments} {name}");
    }
}

#[test]
fn the_input_gives_way_to_an_extension_and_gz_compresses() {
    let folder = tempfile::tempdir().unwrap();
    let input = r#"{"pattern": "3o!", "raw": true, "output": "plaintext"}"#;
    for (name, start) in
        [("a.json", "{"), ("a.mc", "[M2]"), ("a.rle.gz", "#CXRLE"), ("a.json.GZ", "{")]
    {
        printed(run(lifed(&format!("next -o {name}")).current_dir(&folder), input));
        let file = fs::File::open(folder.path().join(name)).unwrap();
        let text = match name.matches('.').count() {
            1 => io::read_to_string(file),
            _ => io::read_to_string(GzDecoder::new(file)),
        };
        assert!(text.unwrap().starts_with(start), "{name}");
    }
}

#[test]
fn a_failure_is_one_line_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.json"), "old").unwrap();
    for (arguments, input, status, words) in [
        ("next -o old.json", "[[0,1],[1]]", 1, "Row 1"),
        ("next -o old.json", "", 1, "standard input"),
        ("next -o old.json", r#"{"cells": [], "every": 2}"#, 1, "lifed frames"),
        ("next missing.rle", "", 1, "missing.rle"),
        ("next -o missing/new.rle", GLIDER, 1, "missing/new.rle"),
        ("next --max-memory 1MiB --width 1e5 --height 1e5 --soup 1", "", 1, "--max-memory"),
        ("frames --generations 1e18 --every 1e18 --x 3.9e18 --y 0 -o old.json", GLIDER, 1, "4e18"),
        ("simulate -o old.json", GLIDER, 2, "--generations"),
        ("simulate --generations soon", GLIDER, 2, "whole number"),
        ("next --generations 5", GLIDER, 2, "--generations"),
        ("next --width 5", GLIDER, 2, "`height`"),
        ("next old.json --pattern 3o!", "", 2, "--pattern"),
        ("next -o new.png", GLIDER, 2, ".rle"),
        ("next -o new.gz", GLIDER, 2, ".rle"),
        ("next --output rle -o new.txt", GLIDER, 2, ".rle"),
        ("next --output board -o new.rle", GLIDER, 2, "--output board"),
        ("next --raw false -o new.rle.gz", GLIDER, 2, "--raw false"),
        ("next --raw -o old.json", GLIDER, 2, "--raw true"),
        ("render --format gif -o new.png", GLIDER, 2, "--format gif"),
        ("next --x 3e9 --y 0 -o new.rle", GLIDER, 1, ".mc"),
        ("next --window 0,0,1,1 -o new.rle", GLIDER, 2, "`window`"),
        ("analyze -o new.png", GLIDER, 2, ".rle"),
        ("analyze --measure -o new.rle", GLIDER, 2, "`measure`"),
        ("render -o old.json", GLIDER, 2, ".png"),
        ("--time-limit 1s next", GLIDER, 2, "--time-limit"),
    ] {
        assert_fails(run(lifed(arguments).current_dir(&folder), input), status, words);
    }
    assert_eq!(files_in(folder.path()), ["old.json"]);
    assert_eq!(fs::read_to_string(folder.path().join("old.json")).unwrap(), "old");
}

#[test]
#[cfg(unix)]
fn a_link_stays_and_its_file_is_written_whether_or_not_that_exists() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link.csv");
    std::os::unix::fs::symlink("real.csv", &link).unwrap();
    for (board, next) in [("[[1,1,1]]", "0,1,0"), ("[[1,1]]", "0,0")] {
        printed(run(lifed("next -o link.csv").current_dir(&folder), board));
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(folder.path().join("real.csv")).unwrap().trim(), next);
    }
}

#[test]
fn the_servers_limits_do_not_apply() {
    let limits = [
        ("LIFED_MAX_BODY", "2"),
        ("LIFED_MAX_FRAMES", "1"),
        ("LIFED_TIME_LIMIT", "1ms"),
        ("LIFED_QUEUE", "not even a number"),
    ];
    let lines = printed(run(lifed("frames --generations 10001 --output none").envs(limits), "3o!"));
    assert_eq!(lines.lines().count(), 10_002);
}

#[test]
#[cfg(unix)]
fn a_closed_pipe_ends_it_quietly() {
    let mut process =
        lifed(&format!("frames --pattern {GLIDER} {ENDLESS} --every 1e18")).spawn().unwrap();
    let first = io::BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.contains(r#""generation":0"#));
    eventually("it ends", || process.try_wait().unwrap().is_some());
    printed(process.wait_with_output().unwrap());
}

#[test]
fn a_run_that_is_killed_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut process =
        lifed(&format!("simulate {ENDLESS} -o out.rle")).current_dir(&folder).spawn().unwrap();
    // More than a pipe holds, so it has begun to read, and so has opened its output.
    process
        .stdin
        .take()
        .unwrap()
        .write_all(format!("{GLIDER}{}", " ".repeat(4 << 20)).as_bytes())
        .unwrap();
    process.kill().unwrap();
    process.wait().unwrap();
    assert!(files_in(folder.path()).is_empty());
}

/// A shell that ignores a signal hands that on, so only a handler can end the job, as in process 1.
#[test]
#[cfg(unix)]
fn a_job_handles_both_signals() {
    for signal in ["INT", "TERM"] {
        let job = format!("frames --pattern '{GLIDER}' {ENDLESS} --every 1e18");
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("trap '' {signal}; exec \"$0\" {job}"),
            env!("CARGO_BIN_EXE_lifed"),
        ]);
        let mut process = shell.stdout(Stdio::piped()).spawn().unwrap();
        io::BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let kill = format!("kill -s {signal} {}", process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        eventually("it ends", || process.try_wait().unwrap().is_some());
        assert!(!process.wait().unwrap().success());
    }
}

#[test]
fn an_array_is_written_only_where_one_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments, input: &[u8]| run(lifed(arguments).current_dir(&folder), input);
    let saved = |name| fs::read(folder.path().join(name)).unwrap();
    printed(run("next -o one.npy", b"[[1,1,1]]"));
    assert_eq!(npy::read(&saved("one.npy")), (vec![1, 3], vec![0, 1, 0]));
    printed(run("frames one.npy --generations 1 -o run.npy", b""));
    assert_eq!(npy::read(&saved("run.npy")), (vec![2, 1, 3], vec![0, 1, 0, 0, 0, 0]));
    printed(run("frames one.npy --generations 1 -o run.JSONL", b""));
    assert!(saved("run.JSONL").starts_with(br#"{"board":[[0,1,0]]"#));
    assert_fails(run("next one.npy --output npy -o x.json", b""), 2, "cannot be an array");
    assert_fails(run("next run.npy -o x.json", b""), 1, "--batch");
    assert_fails(run("analyze one.npy -o x.npy", b""), 2, "cannot write");
}

#[test]
fn the_advice_for_a_stack_is_what_its_command_can_do() {
    for (arguments, expected) in [
        ("next --output rle", &[".npy", "--batch"][..]),
        ("frames --generations 1 --output none", &[".npy"]),
        ("analyze", &["--batch"]),
        ("render", &["one board"]),
    ] {
        let output = run(&mut lifed(arguments), npy::stack(&soups(2, 3, 3)));
        let line = String::from_utf8_lossy(&output.stderr);
        let mut given = vec![".npy", "--batch", "one board"];
        given.retain(|advice| line.contains(advice));
        assert_eq!(given, expected, "{line}");
        assert_fails(output, 1, "stack");
    }
}

#[test]
fn a_bad_array_prints_nothing_and_names_its_cause() {
    let stack = npy::file("|u1", &[2, 2, 2], &[0, 0, 0, 0, 1, 1, 1, 1]);
    for (arguments, input, words) in [
        ("next", npy::file("|i1", &[1, 2], &[1, 0xff]), "`array > 0`"),
        ("next", npy::file("|u1", &[1, 2], &[0; 1]), "cut short"),
        ("next", npy::file("|u1", &[1, 2], &[0; 3]), "too many bytes"),
        ("next --width 1 --height 1", stack, "Board [1]"),
        ("next --output npy --window 0,0,1e9,1e9", GLIDER.into(), "smaller `window`"),
    ] {
        assert_fails(run(&mut lifed(arguments), input), 1, words);
    }
}

/// The shape and the cells of an array that a job writes with less memory than that takes.
#[track_caller]
fn array_beyond_memory(arguments: &str, input: &[u8]) -> (Vec<usize>, Vec<u8>) {
    const MEMORY: usize = 1 << 20;
    let folder = tempfile::tempdir().unwrap();
    let mut command = lifed(&format!("{arguments} --max-memory {MEMORY} --workers 3 -o out.npy"));
    printed(run(command.current_dir(&folder), input));
    let (shape, cells) = npy::read(&fs::read(folder.path().join("out.npy")).unwrap());
    assert!(cells.len() / 8 > MEMORY, "it would fit as bits");
    (shape, cells)
}

#[test]
fn the_frames_of_an_array_need_not_fit_in_memory() {
    // A stack runs many boards in lockstep, a few boards together, or one frame at a time.
    for (stack, frames) in [(&[][..], 150_000), (&[3001], 50), (&[101], 1500), (&[7], 20_000)] {
        let boards = soups(stack.iter().product(), 8, 8);
        let input = npy::file("|u1", &[stack, &[8, 8]].concat(), &boards.concat().concat());
        let arguments = format!("frames --topology torus --generations {}", frames - 1);
        let (shape, cells) = array_beyond_memory(&arguments, &input);
        assert_eq!(shape, [stack, &[frames, 8, 8]].concat());

        let mut expected = Vec::new();
        for mut board in boards {
            for _ in 0..frames {
                expected.extend(board.concat());
                board = after(1, &board, Edges::Torus);
            }
        }
        assert!(cells == expected, "{shape:?}");
    }
}

#[test]
fn the_last_state_of_an_array_need_not_fit_in_memory() {
    for (operation, stack, side) in
        [("next", &[][..], 3001), ("simulate --generations 7", &[2], 3001), ("next", &[999], 101)]
    {
        // Each blinker turns into a column in the middle of the window.
        let count = stack.iter().product();
        let blinkers = npy::file("|u1", &[stack, &[1, 3]].concat(), &vec![1; 3 * count]);
        let middle = side / 2;
        let window = format!("-{},-{middle},{side},{side}", middle - 1);
        let arguments = format!("{operation} --topology unbounded --window {window}");
        let (shape, cells) = array_beyond_memory(&arguments, &blinkers);
        assert_eq!(shape, [stack, &[side, side]].concat());

        let mut board = vec![0; side * side];
        for y in middle - 1..=middle + 1 {
            board[y * side + middle] = 1;
        }
        assert!(cells == board.repeat(count), "{shape:?}");
    }
}

#[test]
fn an_array_is_written_before_its_run_ends() {
    let mut process = lifed(&format!("frames --soup 1 {ENDLESS} --output npy")).spawn().unwrap();
    let mut start = vec![0; 1 << 20];
    process.stdout.take().unwrap().read_exact(&mut start).unwrap();
    assert_eq!(npy::read(&start).0, [10usize.pow(18) + 1, 503, 509]);
    printed(process.wait_with_output().unwrap());
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_no_binary_output() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("board"), npy::file("|u1", &[2, 3], &[1; 6])).unwrap();
    fs::write(folder.path().join("request"), r#"{"board": [[1]], "output": "bits", "raw": true}"#)
        .unwrap();
    let on_a_terminal = |arguments: &str| {
        let terminal = fs::File::options().read(true).write(true).open("/dev/ptmx").unwrap();
        lifed(arguments).current_dir(&folder).stdout(terminal).output().unwrap()
    };
    for (arguments, advice) in [
        ("render board", "-o out.png"),
        ("render board -o -", "-o out.png"),
        ("render board --format gif", "-o out.gif"),
        (&format!("render --soup 1 {ENDLESS}"), "-o out.png"),
        (&format!("simulate --soup 1 {ENDLESS} --output bits --raw"), "-o out.pbm"),
        (&format!("simulate board {ENDLESS}"), "-o out.npy"),
        ("frames --pattern glider --generations 1 --output npy", "-o out.npy"),
        ("next request", "-o out.pbm"),
    ] {
        assert_fails(on_a_terminal(arguments), 2, advice);
    }
    for arguments in
        ["render board -o out.png", "next board --output bits", "next board --output rle --raw"]
    {
        printed(on_a_terminal(arguments));
    }
}
