//! NumPy arrays, in and out: one board, a stack, and their frames.

use proptest::sample::select;
use reqwest::Method;
use serde_json::json;

use crate::files::for_all;
use crate::oracle::{self, Board, Edges};
use crate::support::waiting::await_metric;
use crate::support::{EXAMPLE, GLIDER, Reply, Server, assert_has, gzip, npy};
use crate::surfaces::{RULES, lives};

fn post(server: &Server, path: &str, body: Vec<u8>) -> Reply {
    Reply::conforming(server.request(Method::POST, path).body(body))
}

pub fn soups(count: usize, width: usize, height: usize) -> Vec<Board> {
    (0..count as u64).map(|seed| oracle::soup(width, height, seed)).collect()
}

pub fn after(generations: u64, board: &Board, edges: Edges) -> Board {
    (0..generations).fold(board.clone(), |board, _| oracle::next_board(&board, edges, oracle::life))
}

#[test]
fn an_array_comes_back_as_an_array() {
    let server = Server::start();
    let board = oracle::soup(70, 3, 1);
    let (cells, next) = (board.concat(), after(1, &board, Edges::Walls));
    let floats: Vec<u8> = cells.iter().flat_map(|&cell| f32::from(cell).to_be_bytes()).collect();
    let by_columns: Vec<u8> = (0..210).map(|at| board[at % 3][at / 3]).collect();
    for body in [
        npy::file("|b1", &[3, 70], &cells),
        gzip(&npy::file(">f4", &[3, 70], &floats)),
        npy::with_header("{'descr': '|i1', 'fortran_order': True, 'shape': (3, 70)}", &by_columns),
    ] {
        let reply = post(&server, "/next", body.clone());
        assert_eq!(reply.header("content-type"), "application/x-npy");
        assert_eq!(npy::read(&reply.body), (vec![3, 70], next.concat()));
        assert_eq!(post(&server, "/next?output=board", body.clone()).state()["board"], json!(next));
        assert_eq!(
            post(&server, "/analyze?max_generations=0", body).state()["board"],
            json!(board)
        );
    }
}

#[test]
fn a_window_gives_the_plane_a_size() {
    let server = Server::start();
    let frames = server.call("/frames?generations=4&every=4&output=npy&window=1,1,3,3", GLIDER);
    let cells = [[0, 1, 0, 1, 1, 0, 0, 0, 0], [0, 1, 0, 0, 0, 1, 1, 1, 1]].concat();
    assert_eq!(npy::read(&frames.body), (vec![2, 3, 3], cells));

    let blinkers = npy::file("|u1", &[20, 1, 3], &[1; 60]);
    let reply = post(&server, "/next?topology=unbounded&window=1,-1,1,4&raw=true", blinkers);
    assert_eq!(npy::read(&reply.body), (vec![20, 4, 1], [1, 1, 1, 0].repeat(20)));
}

#[test]
fn the_frames_of_any_stack_are_the_oracles() {
    let server = Server::with(&["--workers", "3"]);
    let edges = [
        Edges::Walls,
        Edges::Torus,
        Edges::Shifted(1, 0),
        Edges::KleinRows(1),
        Edges::KleinColumns(0),
        Edges::CrossSurface,
        Edges::Sphere,
    ];
    let rules = [&RULES[..], &["B3/S23", "B36/S23", "B013/S2"]].concat();
    let sizes =
        (select(&[1, 2, 40, 63, 64, 65, 129][..]), select(&[2, 3, 8, 25, 64, 67][..]), 1..12usize);
    for_all(
        150,
        (sizes, select(edges.to_vec()), select(rules), 0..4u64),
        |(sizes, edges, rule, generations)| {
            let (count, width, height) = sizes;
            let width = if edges == Edges::Sphere { height.max(2) } else { width };
            let height = if edges == Edges::Sphere { width } else { height };
            let suffix = edges.suffix((width as i64, height as i64));
            let boards = soups(count, width, height);
            let next = |board: &Board| {
                oracle::next_board(board, edges, |alive, around| lives(rule, alive, around))
            };
            let expected = boards.iter().flat_map(|board| {
                let run = std::iter::successors(Some(board.clone()), |board| Some(next(board)));
                let frames = (0..=generations)
                    .zip(run)
                    .filter(|frame| frame.0 % 2 == 0 || frame.0 == generations);
                frames.flat_map(|frame| frame.1.concat())
            });
            let path = format!("/frames?generations={generations}&every=2&rule={rule}{suffix}");
            let shape = vec![count, 1 + generations.div_ceil(2) as usize, height, width];
            assert!(
                npy::read(&server.post(&path, npy::stack(&boards)).body)
                    == (shape, expected.collect()),
                "{path}"
            );
        },
    );
}

#[test]
fn long_runs_of_a_stack() {
    let server = Server::start();
    let boards = soups(70, 5, 4);
    let expected = |generations| {
        boards.iter().flat_map(move |board| after(generations, board, Edges::Torus).concat())
    };
    // All have settled by then, with periods that divide 600.
    assert!(expected(600).eq(expected(1200)));
    for generations in [600, 600 * 10u64.pow(13)] {
        let path = format!("/simulate?topology=torus&generations={generations}");
        assert_eq!(
            npy::read(&server.post(&path, npy::stack(&boards)).body).1,
            Vec::from_iter(expected(600))
        );
    }
}

#[test]
fn a_stack_keeps_its_axes_even_with_no_cells() {
    let server = Server::start();
    for (shape, length) in
        [(&[2, 1, 3, 2, 2][..], 24), (&[0, 4, 3], 0), (&[5, 0, 3], 0), (&[1 << 60, 0], 0)]
    {
        let reply = post(&server, "/next", npy::file("|u1", shape, &vec![1; length]));
        assert_eq!(npy::read(&reply.body), (shape.to_vec(), vec![1; length]));
    }
}

#[test]
fn a_batch_has_a_line_for_each_board() {
    let boards = soups(5, 9, 3);
    let lines = post(&Server::start(), "/batch/next", npy::stack(&boards)).lines();
    let expected = boards.iter().map(|board| json!(after(1, board, Edges::Walls)));
    assert!(lines.iter().map(|line| line["board"].clone()).eq(expected), "{lines:?}");
}

#[test]
fn any_boolean_but_0_is_live() {
    let bytes = Vec::from_iter((0..=255).flat_map(|byte| [byte, 0]));
    let cells = Vec::from_iter(bytes.iter().map(|&byte| u8::from(byte != 0)));
    let reply =
        post(&Server::start(), "/simulate?generations=0", npy::file("|b1", &[16, 32], &bytes));
    assert_eq!(npy::read(&reply.body), (vec![16, 32], cells));
}

#[test]
fn a_channel_is_kept() {
    let server = Server::start();
    let boards = soups(6, 5, 4);
    let next = Vec::from_iter(boards.iter().map(|board| after(1, board, Edges::Walls)));
    let cells = boards.concat().concat();
    for shape in [&[6, 4, 5, 1][..], &[2, 3, 4, 5, 1]] {
        let reply = post(&server, "/next", npy::file("|u1", shape, &cells));
        assert_eq!(npy::read(&reply.body), (shape.to_vec(), next.concat().concat()));
    }

    let by_columns = Vec::from_iter((0..120).map(|at| boards[at % 6][at / 6 % 4][at / 24]));
    let header = "{'descr': '|u1', 'fortran_order': True, 'shape': (6, 4, 5, 1)}";
    let body = || npy::with_header(header, &by_columns);
    let runs =
        boards.iter().zip(&next).flat_map(|(first, second)| [first.concat(), second.concat()]);
    let reply = post(&server, "/frames?generations=1", body());
    assert_eq!(npy::read(&reply.body), (vec![6, 2, 4, 5, 1], runs.flatten().collect()));

    let second_columns = next.concat().into_iter().map(|row| row[1]);
    let reply = post(&server, "/next?window=1,0,1,4", body());
    assert_eq!(npy::read(&reply.body), (vec![6, 4, 1, 1], second_columns.collect()));

    let lines = post(&server, "/batch/next", body()).lines();
    assert_eq!(json!(Vec::from_iter(lines.iter().map(|line| &line["board"]))), json!(next));
}

#[test]
fn three_axes_that_end_in_1_are_refused_with_both_readings() {
    let server = Server::start();
    for path in ["/next", "/batch/next"] {
        let reply = post(&server, path, npy::file("|u1", &[2, 2, 1], &[0; 4]));
        let detail = reply.problem(422, "invalid_pattern")["detail"].to_string();
        for words in ["one board with a channel", "squeeze", "one cell wide", "expand_dims"] {
            assert!(detail.contains(words), "{detail}");
        }
    }
}

#[test]
fn the_header_is_spelt_as_numpy_spells_it() {
    let reply = post(&Server::start(), "/next", npy::file("|u1", &[4, 5], &[0; 20]));
    let text = "{'descr': '|u1', 'fortran_order': False, 'shape': (4, 5), }";
    assert_eq!(reply.body, npy::with_header(&format!("{text:117}\n"), &[0; 20]));
}

#[test]
fn floats_of_16_bytes_in_both_layouts() {
    let server = Server::start();
    // IEEE's quadruple precision, from its top 32 bits.
    let ieee = |top: u128| top << 96;
    // x86's 80 bits, with whatever is in the other 48.
    let x86 = |exponent: u128, padding: u128| {
        let significand = if exponent == 0 { 0 } else { 1 << 63 };
        padding << 80 | exponent << 64 | significand
    };
    let one = ieee(0x3fff_0000);
    let two = ieee(0x4000_0000);
    for (numbers, cells) in [
        ([0, one], Some([0, 1])),
        ([ieee(0x8000_0000), 0], Some([0, 0])),
        ([x86(0, 0xdead_beef_cafe), x86(0x3fff, 0x7ffc_1234)], Some([0, 1])),
        ([x86(0, 0x4000_0000_0000), x86(0x3fff, 0x4000_0000_0000)], Some([0, 1])),
        // All dead, in memory that held pointers, or the 8-byte float 1.0.
        ([x86(0, 0x7ffc_1234), x86(0, 0x5581_9abc)], Some([0, 0])),
        ([x86(0, 0x3ff0_0000_0000); 2], Some([0, 0])),
        ([one, two], None),
        ([0, two], None),
        ([0, x86(0x4000, 0)], None),
        // 0.5, -1, 255, infinity and NaN.
        ([0, ieee(0x3ffe_0000)], None),
        ([0, ieee(0xbfff_0000)], None),
        ([0, ieee(0x4006_fe00)], None),
        ([0, ieee(0x7fff_0000)], None),
        ([0, ieee(0x7fff_8000)], None),
    ] {
        let little = numbers.map(u128::to_le_bytes);
        let big = numbers.map(u128::to_be_bytes);
        for (kind, data) in [("<f16", little), (">f16", big)] {
            let body = npy::file(kind, &[1, 2], data.as_flattened());
            let reply = post(&server, "/simulate?generations=0", body);
            if let Some(cells) = cells {
                assert_eq!(npy::read(&reply.body).1, cells, "{numbers:x?}");
            } else {
                let detail = reply.problem(422, "invalid_cell")["detail"].to_string();
                assert!(detail.contains("[0, 1]"), "{detail}");
            }
        }
    }
}

#[test]
fn too_many_bytes_are_told_from_too_few() {
    let server = Server::start();
    for (length, advice, wrong) in [(3, "whole file", "too many"), (5, "too many", "whole file")] {
        let reply = post(&server, "/next", npy::file("|u1", &[2, 2], &vec![0; length]));
        let detail = reply.problem(422, "invalid_pattern")["detail"].to_string();
        assert!(detail.contains(advice) && !detail.contains(wrong), "{detail}");
    }
}

#[test]
fn the_advice_for_a_stack_is_what_its_route_can_do() {
    let server = Server::start();
    for (path, expected) in [
        ("/next?output=rle", &["`output=npy`", "/batch/"][..]),
        ("/frames?generations=1&output=none", &["`output=npy`"]),
        ("/analyze", &["/batch/"]),
        ("/render", &["one board"]),
    ] {
        let reply = post(&server, path, npy::stack(&soups(2, 3, 3)));
        let detail = reply.problem(422, "invalid_request")["detail"].to_string();
        let mut given = vec!["`output=npy`", "/batch/", "one board"];
        given.retain(|advice| detail.contains(advice));
        assert_eq!(given, expected, "{detail}");
    }
}

#[test]
fn what_is_refused() {
    let server = Server::start();
    let (stack, vast) = (|| npy::file("|u1", &[2, 2, 2], &[0, 0, 0, 0, 1, 1, 1, 1]), 1 << 40);
    let nested = format!("{{'descr': {}", "[(".repeat(99));
    let half = [[0; 4], 0.5f32.to_le_bytes()].concat();
    for (path, body, code, words) in [
        ("/next", npy::file("<f4", &[1, 1, 2], &half), "invalid_cell", "[0, 0, 1]"),
        ("/next", npy::file("<i2", &[1, 2], &[1, 0, 0, 1]), "invalid_cell", "[0, 1]"),
        ("/next", npy::file("|u1", &[4], &[0; 4]), "invalid_pattern", "two axes"),
        ("/next", npy::file("|i1", &[1, 2], &[1, 0xff]), "invalid_cell", "save `array > 0`"),
        ("/next", npy::file("|u1", &[1, 2], &[0, 0xff]), "invalid_cell", "save `array > 0`"),
        ("/next", npy::file("|u1", &[1, 1, 2, 1], &[0, 2]), "invalid_cell", "[0, 0, 1, 0]"),
        ("/next", npy::file("<U1", &[1, 1], &[0; 4]), "invalid_pattern", "`<U1`"),
        ("/next", npy::file("|O", &[1, 1], &[0; 8]), "invalid_pattern", "`|O`"),
        ("/next", npy::file("|u1", &[2, 2], &[0; 5]), "invalid_pattern", "4 bytes, but 5"),
        ("/next", npy::file("|u1", &[vast; 4], &[]), "invalid_pattern", "but 0"),
        ("/next", npy::with_header(&nested, &[]), "invalid_pattern", "records"),
        ("/next", npy::with_header("{'shape': (1, 1)}", &[0]), "invalid_pattern", "header"),
        ("/next", b"\x93NUMPY\x02\x00\xff\xff\xff\xff{}".into(), "invalid_pattern", "cut short"),
        ("/next", b"PK\x03\x04".into(), "invalid_pattern", "numpy.save"),
        ("/batch/next", npy::file("|u1", &[vast, 0, 2], &[]), "too_large", "no cells"),
        ("/next?width=9000&height=9000", stack(), "too_large", "fewer boards"),
        ("/next?width=1&height=1", stack(), "outside_grid", "Board [1]"),
        ("/next?output=rle", stack(), "invalid_request", "/batch/"),
        ("/analyze", stack(), "invalid_request", "/batch/"),
        ("/render", stack(), "invalid_request", "stack"),
        ("/next?changes=true", stack(), "invalid_request", "`changes`"),
        ("/next?output=npy", GLIDER.into(), "invalid_request", "`window`"),
        ("/analyze?output=npy", EXAMPLE.into(), "invalid_request", "cannot be an array"),
        ("/batch/next?output=npy", EXAMPLE.into(), "invalid_request", "cannot be an array"),
    ] {
        let problem = post(&server, path, body).problem(422, code);
        assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
    }
}

#[test]
fn a_stack_keeps_to_the_time_limit() {
    let server = Server::with(&["--time-limit", "200ms", "--workers", "2"]);
    for generations in ["8000", "1e18"] {
        let path = format!("/simulate?topology=torus&rule=B2-a/S1&generations={generations}");
        let problem =
            server.post(&path, npy::stack(&soups(300, 200, 199))).problem(422, "time_limit");
        assert_has(&problem, &json!({ "generation": null }));
        await_metric(&server, "lifed_running_jobs", 0);
        await_metric(&server, "lifed_memory_reserved_bytes", 0);
    }
}
