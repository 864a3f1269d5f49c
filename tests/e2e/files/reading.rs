//! Every format, in the ways that programs and people save it.

use serde_json::{Value, json};

use super::{convert, gzip, open};
use crate::support::{Reply, Server};

/// The same glider in each format.
const FILES: [&str; 8] = [
    "#N Glider\n#C It moves! x = 9 $\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "bo$2bo$\n3o!\n",
    "!Name: Glider\n!\n.O\n..O\nOOO\n",
    ".*.\n..*\n***\n",
    "#Life 1.05\n#D Glider\n#N\n#P 0 0\n.*\n..*\n#P 0 2\n***\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "Glider\nFalse,True,False\nFalse,False,True\nTrue,True,True\n",
];

fn glider() -> Value {
    json!([[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]])
}

fn saved_forms(file: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{file}").encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        file.to_owned(),
        file.replace('\n', "\r\n"),
        file.replace('\n', "\r"),
        file.replace('\n', "\r\r\n"),
        file.replace('\n', " \t\n"),
        file.lines().map(|line| format!("    {line}\n")).collect(),
        file.trim_end().to_owned(),
        file.to_uppercase(),
        file.to_lowercase(),
        format!("\n \n{file}\n\n"),
        format!("\u{feff}{file}"),
        json!({"pattern": file}).to_string(),
        json!({"pattern": format!("\u{feff}{file}")}).to_string(),
    ];
    let (start, end) = file.as_bytes().split_at(5);
    let bytes = [
        [b"#C Ren\xe9e\n", file.as_bytes()].concat(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        gzip(file.as_bytes()),
        gzip(&utf16(u16::to_le_bytes)),
        [gzip(start), gzip(end)].concat(),
    ];
    texts.map(String::into_bytes).into_iter().chain(bytes).collect()
}

#[test]
fn every_format_opens_however_it_was_saved() {
    let server = Server::start();
    for file in FILES.into_iter().flat_map(saved_forms) {
        assert_eq!(open(&server, &file)["cells"], glider(), "{}", file.escape_ascii());
    }
}

#[test]
fn rle_has_many_spellings() {
    let server = Server::start();
    for file in [
        "bo$2bo$3o!",
        "bo$2bo$3o",
        "bo$2bo$3o! 3o\n0,1\n",
        "!A comment from plaintext\nbo$2bo$3o!",
        "b o $ 2\n\nb\to$0\n3o!",
        "bo$\n#C between rows\n2bo$3o!",
        "bob$2bo5b$3o4$!",
        ".A$2.A$3A!",
        "bx$2by$p\nqr",
        "x=3,y=3,rule=b3/s23\nbo$2bo$3o!",
        "x = 3 y = 3 rule = B3/S23,\nbo$2bo$3o!",
        "rule = B3/S23, y = 3, x = 3\nbo$2bo$3o!",
        "x = 3, y = 3\nrule = Life\nbo$2bo$3o!",
        "x = 0, y = 0, rule =\nbo$2bo$3o!",
        "x = 1, y = 1\nbo$2bo$3o!",
        "x = 99999999999999999999, y = 1e9\nbo$2bo$3o!",
        "#P 5 5\n#R -1 -1\n#R-pentomino, not\n#Remark 1/2\nx = 3, y = 3\nbo$2bo$3o!",
        "#r 23/36\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = LifeHistory\nBA$.DC$2AE!",
        "x = 3, y = 3, rule = LifeSuper\nBp\nA$2HG$3pA!",
    ] {
        let state = open(&server, file);
        assert_eq!((&state["cells"], &state["rule"]), (&glider(), &json!("B3/S23")), "{file:?}");
    }
}

#[test]
fn cells_are_where_the_file_puts_them() {
    let server = Server::start();
    for (file, cells) in [
        ("o3$12bo!", json!([[0, 0], [12, 3]])),
        ("o$1\n2bo!", json!([[0, 0], [12, 1]])),
        ("2o\n!", json!([[0, 0], [1, 0]])),
        ("x = 3, y = 3\n!", json!([])),
        ("x = 0, y = 0\n", json!([])),
        ("#C first\n#CXRLE Pos = -70, 5\nbo!", json!([[-69, 5]])),
        ("!\n\nO\n\n.O\n!the end!\n", json!([[0, 0], [1, 2]])),
        ("#N Two cells\nO\n\n.O\n", json!([[0, 0], [1, 2]])),
        (".\n", json!([])),
        ("#Life 1.05\n#P -3 -4\n*\n\n.*\n#P\n*\n", json!([[-3, -4], [-2, -3], [0, 0]])),
        ("#N\n#P 7 8\n.*\n", json!([[8, 8]])),
        ("#Life 1.06\n#N Name\n+5\t-7\n5 -7\n", json!([[5, -7]])),
        ("#Life 1.06 (saved by hand)\n0 1\n1 1\n", json!([[0, 1], [1, 1]])),
        ("[M2]\n", json!([])),
        ("[M2]\n.*$\n", json!([[-3, -3]])),
        ("[M2]\n*$\n4 1 0 0 0\n5 0 0 2 0\n", json!([[-16, 1]])),
        ("[M2]\n#R LifeHistory\n1 2 3 0 1\n2 0 1 0 0\n", json!([[1, -1], [1, 0]])),
        // The grid's top-left cell is Golly's (-4, -3).
        ("#CXRLE Pos=-4,-3\nx = 1, y = 1, rule = B3/S23:T8,6\no!", json!([[0, 0]])),
        ("rule = B3/S23:T8,6, x = 3, y = 3\no!", json!([[3, 2]])),
        ("x = 0, y = 0, rule = B3/S23:T8,6\no!", json!([[0, 0]])),
    ] {
        assert_eq!(open(&server, file)["cells"], cells, "{file:?}");
    }
}

#[test]
fn a_file_carries_its_rule_and_generation() {
    let server = Server::start();
    for (file, generation) in [
        ("#CXRLE Gen=12 Pos=0,0\nx = 1, y = 1, rule = 23/36\no!", 12),
        ("#r 23/36\nx = 1, y = 1\no!", 0),
        ("#rB36/S23\no!", 0),
        ("#R B36S23\nO!", 0),
        ("x = 1, y = 1, rule = HighLife\no!", 0),
        ("#Life 1.05\n#R 23/36\n*\n", 0),
        ("#Life 1.06\n#R B36/S23\n0 0\n", 0),
        ("[M2]\n#R B36/S23\n#G 9000000000000000000\n*$\n", 9_000_000_000_000_000_000_u64),
    ] {
        let state = open(&server, file);
        assert_eq!((&state["rule"], &state["generation"]), (&json!("B36/S23"), &json!(generation)));
    }
}

#[test]
fn the_request_overrules_the_file() {
    let server = Server::start();
    let state = |file: &str, options| convert(&server, file, options).state();
    let torus = state("x = 1, y = 1, rule = 345/2/4:T8,6\no!", "rule=B2/S");
    assert_eq!((&torus["rule"], &torus["topology"]), (&json!("B2/S"), &json!("torus")));
    assert_eq!(state("x = 3, y = 1, rule = LifeHistory\nABC!", "rule=B2/S")["population"], 2);
    assert_eq!(state("rule = B3/S23:K8*,8\no!", "topology=unbounded")["population"], 1);
}

#[test]
fn only_whole_rle_survives_the_loss_of_its_line_breaks() {
    let server = Server::start();
    for file in FILES.into_iter().chain(["Hello!", "o!comment!"]) {
        let form = server
            .request(reqwest::Method::POST, "/simulate?generations=0&output=cells")
            .header("content-type", "application/x-www-form-urlencoded");
        let reply = Reply::to(form.body(file.replace('\n', "")));
        if file.starts_with("bo$") {
            assert_eq!(reply.state()["cells"], glider());
        } else {
            reply.problem(422, "invalid_pattern");
            assert!(reply.text().contains("--data-binary"), "{file:?}: {}", reply.text());
        }
    }
}
