//! Files that are sent as a batch.

use serde_json::{Value, json};

use crate::support::{Server, assert_has, gzip};

const SINGLE: &str = "/simulate?generations=1";
const BATCH: &str = "/batch/simulate?generations=1";

/// RLE files as they are found, none of which ends in a line break.
const FILES: [&str; 8] = [
    "#N Wow! A ship\n\nx = 2, y = 4, rule = B2/S\nbo$o$\n#C half way!\no$bo!",
    "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
    "#CXRLE Pos=-7,9 Gen=40\nx = 3, y = 1\n3o! It starts at x = 3, y = 4\nand is a blinker!",
    "x=2,y=2,rule=B3/S23:T5,5\n2o$\n\n2o\n!\n\nFound in 1970",
    "#r 23/36\nx = 1, y = 3\no$o$o!",
    "#C It has no header.\nb2o$2o$bo!",
    "x = 0, y = 0, rule = B3/S\n!",
    "#CXRLE Pos=5,5\nx = 2, y = 1\nrule = Seeds\n2o!",
];

fn singly(server: &Server, files: &[&str]) -> Vec<Value> {
    files.iter().map(|file| server.call(SINGLE, file).state()).collect()
}

#[test]
fn rle_files_one_after_another_are_each_what_they_are_alone() {
    let server = Server::start();
    let expected = singly(&server, &FILES);
    for between in ["\n", "\n\n \n", "\n\u{feff}", "\n#C The end.\n"] {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = format!("\u{feff}\n{}{between}", FILES.join(between));
            let text = text.replace('\n', line_end);
            assert_eq!(server.call(BATCH, &text).lines(), expected, "{text:?}");
            assert_eq!(server.post(BATCH, gzip(text.as_bytes())).lines(), expected, "{text:?}");
        }
    }
}

#[test]
fn the_next_file_may_start_on_the_last_line_of_the_one_before() {
    let server = Server::start();
    for first in [FILES[0], FILES[2], FILES[3]] {
        for second in [FILES[0], FILES[1], FILES[2], FILES[3]] {
            let expected = singly(&server, &[first, second]);
            assert_eq!(server.call(BATCH, [first, second].concat()).lines(), expected);
        }
    }
}

#[test]
fn a_broken_file_gets_its_number_and_does_not_harm_the_next() {
    let server = Server::start();
    let files = [
        "x = 3, y = 3\nbo$2bo",
        "#CXRLE Gen=7\nx = 3, y = 1\n3o",
        "#C\nx = 3, y = 3\nbo$\n2k!",
        "x = 1, y = 1, rule = 345/2/4\no!",
        FILES[1],
    ];
    let answers = server.call(BATCH, files.join("\n")).lines();
    assert_eq!(answers.len(), 5);
    assert_has(&answers[0]["error"], &json!({ "batch_line": 1, "code": "invalid_pattern" }));
    assert_has(&answers[1], &json!({ "generation": 8, "population": 3 }));
    assert_has(&answers[2]["error"], &json!({ "batch_line": 3, "line": 4 }));
    assert_has(&answers[3]["error"], &json!({ "batch_line": 4, "code": "unsupported_rule" }));
    assert_has(&answers[4], &json!({ "rule": "B36/S23", "population": 5 }));
}

#[test]
fn any_other_file_is_refused_as_a_whole() {
    let server = Server::start();
    for file in [
        "0,1,0\n0,1,0\n",
        "010\n010\n",
        "FALSE;TRUE\nTRUE;TRUE\n",
        ",0,1,2\n0,0,1,0\n1,0,1,0\n",
        "a,b,c\n0,1,0\n0,1,0\n",
        "x,y\n5,6\n",
        "Generation 7:\n2 4\n.**.\n.**.\n",
        ".O.\n.O.\n",
        "#.#\n.#.\n",
        "□■\n■■\n",
        "!Name: Blinker\nOOO\n",
        "#Life 1.05\n#P 0 0\n***\n",
        "#Life 1.06\n0 0\n",
        "[M2]\n**$**$\n4 1 0 0 0\n",
        "P1\n2 1\n1 1\n",
        "#C No header.\n3o!\n",
        "bo$2bo$\n3o!\n",
        "[[0,1],\n [1,1]]\n",
        "[\n  [0, 1],\n  [1, 1]\n]\n",
        "[0, 1]\n[1, 1]\n",
        "board = np.array([[0, 1],\n  [1, 1]])\n",
        "// A glider.\n{{0, 1}, {1, 1}}\n",
    ] {
        assert_eq!(server.call("/next", file).status, 200, "{file}");
        for text in [file.to_owned(), format!("\u{feff}{}", file.replace('\n', "\r\n"))] {
            let problem = server.call(BATCH, text).problem(422, "invalid_request");
            assert_has(&problem, &json!({ "line": 1, "batch_line": null }));
        }
    }
    let problem = server.call(BATCH, "\n\n0,1\n").problem(422, "invalid_request");
    assert_eq!(problem["line"], 3);
}

#[test]
fn a_line_is_json_a_name_an_apgcode_or_a_whole_rle() {
    let server = Server::start();
    let requests = ["glider", "xp2_7", " bo$2bo$3o! ", "OO!", "[[1,1,1]]", "[]", r#"{"cells":[]}"#];
    let others = [
        ".#.",
        "0,1,0",
        "> 0,1,0",
        "bo$2bo$",
        "3o!3o!",
        "x = 0, y = 0",
        "# note",
        "[[True, True]]",
        "[1 1; 1 1]",
        "b = [[1]]",
    ];
    let answers = server.call(BATCH, [&requests[..], &others].concat().join("\r\n")).lines();
    let (passed, failed) = answers.split_at(requests.len());
    assert_eq!(passed, singly(&server, &requests));
    assert_eq!(failed.len(), others.len());
    for (number, answer) in (requests.len() + 1..).zip(failed) {
        assert_eq!(answer["error"]["batch_line"], number, "{answer}");
    }
}

#[test]
fn a_mistake_in_the_first_request_is_only_its_own() {
    let server = Server::start();
    for first in ["glidr", "{oops", "{}", "[[0,1],[1]", "[[2]]", "xs5_33", "bo$2bo$3o! glider"] {
        let answers = server.call(BATCH, format!("{first}\n[[1,1],[1,1]]\n")).lines();
        assert_eq!(answers[0]["error"]["batch_line"], 1, "{first}");
        assert_eq!(answers[1]["population"], 4, "{first}");
    }
    let answers = server.call(BATCH, "glidr").lines();
    assert!(answers[0]["error"]["detail"].as_str().unwrap().contains("`glider`"));
}
