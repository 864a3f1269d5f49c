//! A broken or ambiguous file gets its cause and its line, and is never read as something else.

use serde_json::json;

use super::{assert_faults, convert, gzip};
use crate::support::Server;

#[test]
fn rle() {
    assert_faults(
        "invalid_pattern",
        &[
            ("#N g\r\nx = 3, y = 3\r\nbo$2b?$3o!", 3, "`?$3o!` is not RLE"),
            ("bo$2bo$\r3m!", 2, "`m!` is not RLE"),
            ("x = 3, y = 3\nbo$2bo$\n3\n\n", 3, "cut short"),
            ("x = 3, y = 3\n010\n001\n111!", 4, "no cell after it"),
            ("x = 3, y = 3, rule = B3/S23\n", 1, "No cells follow"),
            ("x = 3, y = 3\nb0o!", 2, "A count is 0"),
            ("x = 3, y = 3\n.A$AB!", 2, "state 2"),
            ("x = 3, y = 3\noO!", 2, "state 15"),
            ("x = 3, y = 3\np\nA!", 3, "state 25"),
            ("x = three, y = 3\no!", 1, "`x` as `three`"),
            ("x = 3, y = 3, rul = B36/S23\no!", 1, "`rul`"),
            ("x = 3, y = 3 bo$2bo$3o!", 1, "a line of its own"),
            ("x = 1, y = 1\no$\nx = 1, y = 1\no!", 3, "is not RLE"),
            ("\n#CXRLE Pos=3\no!", 2, "#CXRLE"),
            ("#CXRLE Pos:3,4\no!", 1, "`Pos:3,4`"),
            ("#CXRLE Gen=-1\no!", 1, "generation `-1`"),
            (&format!("rule = B3/S23{}:T8,8\no!", " ".repeat(3000)), 1, "too long"),
        ],
    );
}

#[test]
fn cells_on_the_line_of_an_overruled_rule_are_not_lost() {
    let file = "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!";
    convert(&Server::start(), file, "rule=B3/S23").problem(422, "invalid_pattern");
}

#[test]
fn pictures_and_points() {
    assert_faults(
        "invalid_pattern",
        &[
            ("!Name\n.O\n.X\n", 3, "both `O` and `X`"),
            ("X.\n.O\n", 2, "both `X` and `O`"),
            (".O\n#.\nOO\n", 2, "both `O` and `#`"),
            ("!Name\n.O\nOO!\n", 3, "`!` is not a row"),
            ("OO\n O\n", 2, "indented"),
            ("#R 23/36\n**\n", 1, "is not a row"),
            ("**\n#P 5 5\n**\n", 2, "is not a row"),
            ("#Life 1.05\n#P 1\n*\n", 2, "two integers"),
            ("#Life 1.05\n#P 0 0\n2*\n", 3, "is not a row"),
            ("#Life 1.06\n0 0\n1 2 3\n", 3, "two integers"),
            ("#Life 1.06\n0.5 0\n", 2, "two integers"),
        ],
    );
}

#[test]
fn macrocell() {
    assert_faults(
        "invalid_pattern",
        &[
            ("[M2]\n*$\n4 1 0 0 7\n", 3, "child 7 is not defined"),
            ("[M2]\n*$\n4 2 0 0 0\n", 3, "child 2 is not defined"),
            ("[M2]\n*$\n5 1 0 0 0\n", 3, "needs level 4"),
            ("[M2]\n*$\n4 1 0 0\n", 3, "is not a node"),
            ("[M2]\n*$\n4 1 0 0 0 0\n", 3, "is not a node"),
            ("[M2]\n0 0 0 0 0\n", 2, "is not a node"),
            ("[M2]\n.........*$\n", 2, "is not a leaf"),
            ("[M2]\n$$$$$$$$*$\n", 2, "is not a leaf"),
            ("[M2]\n*$\n4 1 0 0 0\n.*$\n", 4, "cut short"),
            ("[M2]\n1 0 2 0 0\n", 2, "state 2"),
            ("[M2]\n#G soon\n", 2, "generation `soon`"),
            ("[M2]\n#FRAMES 2 0 1^1\n", 2, "timeline"),
        ],
    );
}

#[test]
fn what_is_no_pattern() {
    assert_faults(
        "invalid_pattern",
        &[
            ("\nhello world\nhow do you do\n", 2, "`hello world` is not the start"),
            ("oops!", 1, "is not the start"),
            ("null", 1, "is not the start"),
            ("left,right\n", 1, "is not the start"),
            ("<!DOCTYPE html>\n<html></html>\n", 1, "is not the start"),
            ("b\0o\0$\0o\0!\0", 1, "UTF-16"),
            ("PK\x03\x04\0\0\nx = 1, y = 1\no!", 1, "ZIP"),
            ("GIF89a\x01\0", 1, "an image"),
            ("--b\r\nContent-Disposition: form-data\r\n\r\nx = 1, y = 1\no!", 1, "curl -F"),
        ],
    );
    let server = Server::start();
    for file in ["#N nothing\n#C here\n", "!Name\n!\n", "#MCell 4.20\n#RULE 23/3\n#L 3A\n"] {
        convert(&server, file, "").problem(422, "invalid_pattern");
    }
}

#[test]
fn broken_wrappings() {
    let server = Server::start();
    let whole = gzip(b"bo$2bo$3o!");
    let mut corrupt = whole.clone();
    corrupt[whole.len() - 8] ^= 1;
    for body in [&whole[..whole.len() - 1], &corrupt] {
        let problem = convert(&server, body, "").problem(400, "malformed");
        assert!(problem["detail"].as_str().unwrap().contains("gzip"), "{problem}");
    }
    // UTF-16 that ends in half a character.
    convert(&server, b"\xff\xfeo\0!", "").problem(422, "invalid_pattern");
}

#[test]
fn a_fault_in_json_has_a_pointer() {
    let server = Server::start();
    for (body, code, pointer) in [
        (json!({"pattern": "o$\n?!"}), "invalid_pattern", "/pattern"),
        (json!({"cells": [[0, 0], [1]]}), "invalid_cell", "/cells/1"),
        (json!({"cells": [[0, 0.5]]}), "invalid_cell", "/cells/0"),
        (json!({"cells": [[0, 1, 0]]}), "invalid_cell", "/cells/0"),
        (json!({"cells": [[0, 0], [1e19, 0]]}), "too_large", "/cells/1"),
        (json!({"cells": {}}), "invalid_request", "/cells"),
    ] {
        assert_eq!(convert(&server, body.to_string(), "").problem(422, code)["pointer"], pointer);
    }
}

#[test]
fn no_field_hides_behind_many_others() {
    let body = format!(r#"{{"cells":[],{}"rule":"B2/S"}}"#, r#""every":null,"#.repeat(70));
    convert(&Server::start(), body, "").problem(422, "invalid_request");
}
