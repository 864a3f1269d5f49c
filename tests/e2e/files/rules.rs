//! Rule strings: their spellings, Hensel's letters, and the families that lifed refuses.

use serde_json::json;

use super::{assert_faults, convert};
use crate::oracle::{self, Board};
use crate::support::{Reply, Server};

/// The neighbourhoods of each class, as bgolly 3.3 runs them. Bits are as in [`oracle`].
const CLASSES: &str = "\
    0:0 1c:1,4,32,128 1e:2,8,16,64 2c:5,33,132,160 2e:10,18,72,80 2k:12,17,34,48,65,68,130,136 \
    2a:3,6,9,20,40,96,144,192 2i:24,66 2n:36,129 3c:37,133,161,164 3e:26,74,82,88 \
    3k:50,76,81,138 3a:11,22,104,208 3i:7,41,148,224 3n:13,21,35,97,134,168,176,196 \
    3y:49,69,140,162 3q:38,44,52,100,131,137,145,193 3j:14,19,42,73,84,112,146,200 \
    3r:25,28,56,67,70,98,152,194 4c:165 4e:90 4k:51,77,85,113,142,170,178,204 \
    4a:15,23,43,105,150,212,232,240 4i:29,99,184,198 4n:39,45,135,149,169,180,225,228 \
    4y:53,101,141,163,166,172,177,197 4q:54,108,139,209 4j:58,78,83,89,92,114,154,202 \
    4r:27,30,75,86,106,120,210,216 4t:57,71,156,226 4w:46,116,147,201 4z:60,102,153,195 \
    5c:91,94,122,218 5e:167,173,181,229 5k:117,174,179,205 5a:47,151,233,244 5i:31,107,214,248 \
    5n:59,79,87,121,158,220,234,242 5y:93,115,186,206 5q:62,110,118,124,155,203,211,217 \
    5j:55,109,143,171,182,213,236,241 5r:61,103,157,185,188,199,227,230 6c:95,123,222,250 \
    6e:175,183,237,245 6k:119,125,187,190,207,221,238,243 6a:63,111,159,215,235,246,249,252 \
    6i:189,231 6n:126,219 7c:127,223,251,254 7e:191,239,247,253 8:255";

fn with_rule(server: &Server, rule: &str) -> Reply {
    convert(server, json!({"board": [[1]], "rule": rule}).to_string(), "")
}

#[test]
fn spellings_come_back_canonical() {
    let server = Server::start();
    let life = ["b3/s23", "B3S23", "S23/B3", "s23b3", "B3 / S23", "B3_S23", "B3/23", "23/B3"];
    let also_life = ["23/3", "B33/S32", "Life", "LIFE", "LifeHistory", "LifeSuper", "B3/S23:P0,0"];
    let spellings: [(&str, &[&str]); 31] = [
        ("B3/S23", &life),
        ("B3/S23", &also_life),
        ("B23/S3", &["3/23"]),
        ("B2/S", &["/2", "B2", "S/B2"]),
        ("B/S", &["/"]),
        ("B36/S23", &["B36/S23History", "23/36"]),
        ("B012345678/S8", &["B876543210/S8"]),
        ("B2-a/S12", &["b2-a/s12", "B2nkiec/S1ce2", "12/2-a", "B2-A/S12"]),
        ("B2ace/S", &["B2-ikn", "B2eca"]),
        // Both forms have seven characters.
        ("B3/S4aceijkn", &["B3/S4-qrtwyz"]),
        ("B3/S4-rtwyz", &["B3/S4aceijknq"]),
        ("B3/S23", &["Conway's Life", "conway’s life"]),
        ("B3678/S34678", &["Day & Night", "DayAndNight"]),
        ("B36/S125", &["2x2"]),
        ("B36/S23", &["HighLife", "high life", "HighLifeHistory"]),
        // Golly's names.
        ("B34/S34", &["3-4 Life", "34 Life"]),
        ("B0123478/S01234678", &["AntiLife"]),
        ("B378/S012345678", &["Plow World"]),
        ("B345/S5", &["LongLife"]),
        ("B234/S", &["Persian Rug"]),
        ("B1357/S02468", &["Fredkin"]),
        ("B2/S34H", &["b2s34h", "34/2H"]),
        ("B13/SV", &["B31V"]),
        ("MAPf+OBUX", &["mapf+OBUX==", "MAPf OBUX", " MAPf+OBUX "]),
        ("MAPf+OBU+", &["MAPf OBU "]),
        // These suffixes are spelt as bgolly 3.3 does.
        ("B3/S23:K6,4*", &["Life:k6,4", "Life:K6,4*+4"]),
        ("B3/S23:K6*+1,4", &["Life:K6*-2,4", "Life:K6* 1, 4"]),
        ("B3/S23:K5*,5", &["Life:K5*+1"]),
        ("B3/S23:T6-2,4", &["Life:T6-8,4"]),
        ("B3/S23:T6,4+1", &["Life:T6+6,4 1"]),
        ("B3/S23:C6,6", &["Life:C6"]),
    ];
    for (canonical, others) in spellings {
        for rule in others.iter().chain([&canonical]) {
            assert_eq!(with_rule(&server, rule).state()["rule"], canonical, "{rule}");
        }
    }
}

#[test]
fn a_suffix_is_a_grid() {
    let server = Server::start();
    for (rule, grid) in [
        ("B3/S23:P30,20", json!(["bounded", 30, 20])),
        ("23/3 : T 30, 20", json!(["torus", 30, 20])),
        ("LifeHistory:t10", json!(["torus", 10, 10])),
    ] {
        let state = with_rule(&server, rule).state();
        assert_eq!(json!([state["topology"], state["width"], state["height"]]), grid, "{rule}");
    }
}

#[test]
fn each_letter_is_its_own_neighbourhoods() {
    // Every neighbourhood around a dead cell, and below that around a live one.
    let cell = |x: usize, y: usize| match y % 3 * 3 + x % 3 {
        4 => y / 3,
        at => (x / 3) >> (at - usize::from(at > 4)) & 1,
    };
    let board: Board = (0..6).map(|y| (0..3 * 256).map(|x| cell(x, y) as u8).collect()).collect();
    let server = Server::start();
    assert_eq!(CLASSES.split(' ').count(), 51);
    for (class, members) in CLASSES.split(' ').map(|entry| entry.split_once(':').unwrap()) {
        let members: Vec<u8> = members.split(',').map(|member| member.parse().unwrap()).collect();
        let (count, letter) = class.split_at(1);
        let others = if letter.is_empty() { String::new() } else { format!("{count}-{letter}") };
        let rule = |alive: bool, around: u8| {
            around.count_ones() == members[0].count_ones() && members.contains(&around) != alive
        };
        let request = json!({"board": board, "rule": format!("B{class}/S{others}")});
        let next = server.post("/next", request.to_string()).state();
        assert!(
            next["board"] == json!(oracle::next_board(&board, oracle::Edges::Walls, rule)),
            "{class}"
        );
    }
}

#[test]
fn other_families_are_refused_by_name() {
    let server = Server::start();
    for (rule, words) in [
        ("345/2/4", "Generations"),
        ("B2/S/C3", "Generations"),
        ("g4b2s345", "Generations"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("5,34,45,34,58", "Larger than Life"),
        ("B2o/S2m34H", "no letters"),
        ("B2-a2-e/S", "only once"),
        ("B22a/S", "only once"),
        ("B27/S34H", "0 to 6"),
        ("B15/S012V", "0 to 4"),
        ("MAPARYXfhZofugWaH7oaIDogA", "hexagonal"),
        ("MAPf?OBUQ", "base64"),
        ("W110", "one-dimensional"),
        ("WireWorld", "`WireWorld`"),
        ("Turmite_1_2", "rule tables"),
        ("B3/S23:K8*,8*", "two twists"),
        ("B3/S23:K8*,8+1", "not twisted"),
        ("B3/S23:K0,8", "endless"),
        ("B3/S23:C8+1,8", "shift"),
        ("B3/S23:T8*,8", "Klein"),
        ("B3/S23:S8,9", "square"),
        ("B3/S23:T30+7,20-1", "two shifts"),
        ("B3/S23:T0,68+1", "endless"),
        ("B3/S23:", "misspelt"),
        ("B3/S23:T8x8", "misspelt"),
        ("B9/S23", "misspelt"),
        ("B3/B23", "misspelt"),
        ("B1a/S", "misspelt"),
        ("B2-/S", "misspelt"),
        ("B3é/S23", "misspelt"),
        ("", "empty"),
    ] {
        let problem = with_rule(&server, rule).problem(422, "unsupported_rule");
        assert!(problem["detail"].as_str().unwrap().contains(words), "{rule}: {problem}");
    }
}

#[test]
fn a_refused_rule_in_a_file_has_its_line() {
    assert_faults(
        "unsupported_rule",
        &[
            ("#N x\nx = 1, y = 1, rule = 345/2/4\nB!", 2, "Generations"),
            ("x = 1, y = 1, rule = B3/S23:S8,9\no!", 1, "sphere"),
            ("#r WireWorld\nx = 1, y = 1\nA!", 1, "WireWorld"),
            ("x = 3, y = 1, rule = LifeHistory\n2AF!", 2, "State 6"),
            ("#Life 1.05\n#R 23/5V\n*\n", 2, "von Neumann"),
            ("[M2]\n#R JvN29\n1 0 9 0 0\n", 2, "JvN29"),
            ("#MCell 2.0\n#GAME Generations\n#RULE /2/3\n#L AB\n", 3, "Generations"),
        ],
    );
}
