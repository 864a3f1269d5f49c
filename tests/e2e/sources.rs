//! `bits`, `soup` and PBM images, each of which acts as a `board`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use crate::oracle::{self, Board};
use crate::support::{GLIDER, Server, assert_has};

fn packed(board: &Board) -> Vec<u8> {
    let byte =
        |cells: &[u8]| cells.iter().zip((0..8).rev()).map(|(cell, bit)| cell << bit).sum::<u8>();
    board.iter().flat_map(|row| row.chunks(8).map(byte)).collect()
}

/// The generator as the API states it.
fn soup(seed: u64, density: f64, width: u64, height: u64) -> Board {
    let cell = |i: u64| {
        let z = seed.wrapping_add((i + 1).wrapping_mul(0x9E3779B97F4A7C15));
        let z = (z ^ z >> 30).wrapping_mul(0xBF58476D1CE4E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D049BB133111EB);
        u8::from(((z ^ z >> 31) >> 11) as f64 / 2f64.powi(53) < density)
    };
    (0..height).map(|y| (0..width).map(|x| cell(y * width + x)).collect()).collect()
}

#[test]
fn bits_and_pbm_are_the_board_at_every_width() {
    let server = Server::start();
    // The last is longer than one piece of base64.
    for (width, height) in
        [1, 7, 8, 9, 63, 64, 65, 129].map(|width| (width, 5)).into_iter().chain([(333, 700)])
    {
        let board = oracle::soup(width, height, 3);
        let next = oracle::next_board(&board, oracle::Edges::Walls, oracle::life);
        let request =
            json!({ "bits": STANDARD.encode(packed(&board)), "width": width, "height": height });
        let reply = server.call("/next", &request).state();
        assert_has(
            &reply,
            &json!({ "bits": STANDARD.encode(packed(&next)), "topology": "bounded" }),
        );

        let image =
            |board| [format!("P4\n{width} {height}\n").into_bytes(), packed(board)].concat();
        let file = server.call("/next?raw=true", &request);
        assert_eq!(
            (file.header("content-type"), &file.body),
            ("image/x-portable-bitmap", &image(&next))
        );
        assert_eq!(server.post("/next", image(&board)).state()["board"], json!(next));
        let digits: String = board.concat().iter().map(u8::to_string).collect();
        let plain = format!("P1 # a comment\r\n{width}\r\n#\r\n{height}\r\n{digits}\r\n");
        assert_eq!(server.post("/next", plain).state()["board"], json!(next));
    }
}

#[test]
fn bits_on_the_plane_keep_their_place() {
    let server = Server::start();
    let reply = server.call("/simulate?generations=40&output=bits", GLIDER).state();
    let expected = json!({ "bits": "QCDg", "x": 11, "y": 11, "width": 3, "height": 3, "topology": "unbounded" });
    assert_has(&server.call("/simulate?generations=4", reply).state(), &expected);
    let nothing = server.call("/next?output=bits", "o!").state();
    assert_has(&server.call("/next", nothing).state(), &json!({ "bits": "", "population": 0 }));
}

#[test]
fn a_soup_is_the_stated_generators() {
    let server = Server::start();
    for (seed, density, width, height) in [
        (0, 0.5, 64, 2),
        (1, 0.3, 65, 3),
        (i64::MAX as u64, 0.999, 7, 9),
        (5, 0.0, 9, 9),
        (5, 1.0, 130, 2),
        (5, 0.5, 0, 3),
    ] {
        let path = format!(
            "/simulate?generations=0&soup={seed}&density={density}&width={width}&height={height}"
        );
        let expected =
            json!({ "board": soup(seed, density, width, height), "soup": null, "density": null });
        assert_has(&server.call(&path, "").state(), &expected);
    }
    let request = json!({ "soup": 9, "width": 12, "height": 5, "topology": "torus" });
    let next = oracle::next_board(&soup(9, 0.5, 12, 5), oracle::Edges::Torus, oracle::life);
    assert_eq!(server.call("/next", request).state()["board"], json!(next));
    // No cells are no work, however many rows they have.
    server.call("/next?soup=1&width=0&height=1e18&output=bits", "").state();
}

#[test]
fn a_fault_in_either_is_named_and_located() {
    let server = Server::start();
    let sized = |bits: &str| json!({ "bits": bits, "width": 3, "height": 2 }).to_string();
    let padded_midway = sized(&format!("{}AA==AAAA", "A".repeat((4 << 12) - 4)));
    for (path, body, pointer, words) in [
        ("/next", &*sized("QCDg"), "/bits", "3 bytes, but a width of 3 and a height of 2 need 2"),
        ("/next", &sized("QBA="), "/bits", "Row 1"),
        ("/next", &sized("QCA"), "/bits", "padding"),
        ("/next", &sized("QC\nA="), "/bits", "character 2"),
        ("/next", &sized("QCDgAB=="), "/bits", "character 4"),
        ("/next", &padded_midway, "/bits", "not base64"),
        ("/next", r#"{"bits": "QCA="}"#, "/bits", "`width`"),
        ("/next", r#"{"bits": 5, "width": 1, "height": 1}"#, "/bits", "a string"),
        ("/next", r#"{"bits": "", "soup": 1}"#, "/soup", "both `bits` and `soup`"),
        ("/next", r#"{"soup": 1}"#, "/soup", "`width`"),
        ("/next", r#"{"soup": 9223372036854775808}"#, "/soup", "9223372036854775807"),
        ("/next", r#"{"soup": 1, "density": 30}"#, "/density", "from 0 to 1"),
        ("/next", r#"{"board": [], "density": 0.5}"#, "/density", "`soup`"),
        ("/next?bits=QCA=&width=3&height=2", "", "", "goes in the body"),
        ("/next?soup=1&width=3&height=2&density=NaN", "", "", "from 0 to 1"),
        ("/next?soup=1&width=3&height=2", GLIDER, "", "both a file and `soup`"),
    ] {
        let problem = server.call(path, body).problem(422, "invalid_request");
        assert_eq!(problem["pointer"].as_str().unwrap_or(""), pointer, "{problem}");
        assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
    }
    server.call("/next?soup=1&width=1e9&height=1e9", "").problem(422, "too_large");
}

#[test]
fn a_broken_image_is_refused() {
    let server = Server::start();
    for (file, line, words) in [
        ("P2\n3 1\n9\n0 9 0\n", 1, "greys"),
        ("P1\n3 2\n010\n01", 4, "cut short"),
        ("P1\n3 2\n010\n012\n", 4, "`2`"),
        ("P1\n3 2\n010\n010\n1\n", 5, "goes on"),
        ("P1\n1 1\n0 1\n", 3, "goes on"),
        ("P1\n3 x\n", 2, "`x`"),
        ("P4\n9 2\nabc", 2, "cut short"),
        ("P4\n4e18 4e18\nabc", 2, "cut short"),
        ("P4\r\n8 2\r\na\n", 2, "CR LF"),
    ] {
        let problem = server.call("/next", file).problem(422, "invalid_pattern");
        assert_eq!(problem["line"], line, "{problem}");
        assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
    }
}
