//! Boards as people type and paste them: what is read, and what is too doubtful to be.

use serde_json::json;

use super::{assert_faults, convert, open};
use crate::support::{Reply, Server, assert_has};

#[test]
fn the_glider_in_many_spellings() {
    let server = Server::start();
    let glider = json!([[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]);
    for text in [
        "# A glider\n.#.\n..#\n###\n",
        "--- Glider ---\n======\n\n  _\tX\t_\n  _\t_\tX\n  X\tX\tX",
        "Ein Gleiter, größer\n□■\n□□■\n■■■\n! by Richard Guy",
        "import numpy as np\n\nx = np.array([[0, 1, 0], # top\n [0, 0, 1], [1, 1, 1]], np.uint8)",
        "Out[3]: tensor([[0., 1., 0.], [0., 0., 1.], [1., 1., 1.]], shape=(3, 3))",
        "static int b[3][3] = { {0,1,0}, /* middle */ {0,0,1}, {1,1,1}, }; // glider",
        "new int[][]{new int[]{0, 1, 0}, new int[]{0, 0, 1}, new int[]{1, 1, 1}}",
        "let board = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1]];",
        "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]\n",
        "seed = [0,1,0;0,0,1;1,1,1];",
        "% Octave\nA = logical([0 1 0; % top\n  0 0 1\n  1 1 1]);",
        "◻◼◻\n◻◻◼\n◼◼◼",
        "Conway's Life (B3/S23), in a 2x2 maze\n.#.\n..#\n###",
        "! Also in HighLife, B36/S23\n.O\n..O\nOOO",
        "[[0,\u{a0}1, 0], [0, 0, 1], [1, 1, 1]]",
        "[[ ZOOM 8 ]]\nwow!\nx = 3, y = 3\nbo$2bo$3o!\nIsn't it nice?",
        "wow!\nx = 3, y = 3\nbo$2bo$3o!",
        "See below.\n#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2",
        "Hi\nx = 3, y = 3\nbo$2bo$3o!\n~~~~",
        "Glider\n------\n-#-\n--#\n###",
        "And now...\n.#.\n..#\n###",
        "Top\n---\n.#.\n..#\n###",
        "# A glider, with notes\nb[0][0] = f(1)\n$b = [[0,1,0/*top*/],[0,0,1],[1,1,1]],",
        "Generation: 0\n3 3\n.*.\n..*\n***",
        "```bo$2bo$3o!```",
        "```.O\n..O\nOOO```",
        "`xq4_456`",
        "> Look:\n>\n> x = 3, y = 3\n> bo$2bo$3o!\n",
        ">> ```\n> > .#.\n>> ..#\n>> ###\n>> ```",
        "Try [CODE=text]0,1,0\n0,0,1\n1,1,1[/CODE] and see.",
        "#CXRLE Pos=0,0 Zoom_2=1\nx = 3, y = 3, h = -1, v = 2\nbz$2bo$3z4!",
    ] {
        assert_eq!(open(&server, text)["cells"], glider, "{text}");
        assert_eq!(
            open(&server, json!({ "pattern": text }).to_string())["cells"],
            glider,
            "{text}"
        );
    }
}

#[test]
fn a_file_keeps_its_meaning_whatever_it_quotes() {
    let server = Server::start();
    for text in [
        "x = 1, y = 1\no!\n```\n[[0, 1]]\n```",
        "#C [code]2o![/code]\no!",
        "o!\nx = 2, y = 1\n2o!",
        "#Rex\nO",
        "Generation 3:\n1 0",
    ] {
        assert_has(&open(&server, text), &json!({"cells": [[0, 0]], "generation": 0}));
    }
}

#[test]
fn a_picture_can_be_its_own_grid() {
    let server = Server::start();
    let kata = convert(&server, "Generation 7:\n2 3\n...\n.*.\n", "").state();
    assert_has(
        &kata,
        &json!({"board": [[0, 0, 0], [0, 1, 0]], "generation": 7, "topology": "bounded"}),
    );
    let torus = convert(&server, "....\n.#..\n....", "topology=torus&output=cells").state();
    assert_has(&torus, &json!({"cells": [[1, 1]], "width": 4, "height": 3}));
}

#[test]
fn matrices_and_apgcodes_need_no_line_breaks() {
    let server = Server::start();
    for text in ["[[1 1] [1 1]]", "b = ((1, 1), (1, 1))", "xs4_33", "```json[[1,1],[1,1]]```"] {
        let form = server
            .request(reqwest::Method::POST, "/next")
            .header("content-type", "application/x-www-form-urlencoded");
        assert_eq!(Reply::to(form.body(text)).state()["population"], 4, "{text}");
    }
}

#[test]
fn doubtful_text_is_refused_on_its_line() {
    assert_faults(
        "invalid_pattern",
        &[
            ("Title\n.#.\n-#.", 3, "both `.` and `-`"),
            (".#q\n.#.\n", 1, "If the line is a title"),
            ("+++\n.#.\n", 1, "`+++` is not a row"),
            (".#. the top row\n.#.\n", 1, "is not a row"),
            (".#.\n.#.\nThe end", 3, "`The end` is not a row"),
            ("#.#\n# #\n", 2, "evenly spaced"),
            ("# #\n# #\n", 1, "no dead cell"),
            ("Generation 1:\n3 2\n**\n**\n", 4, "heading says 3"),
            ("a = [[0, 1],\n ...,\n [1, 0]]", 2, "left out"),
            ("a = [[0, 1],\n [1 0]]", 2, "needs a comma"),
            ("a = [[0, 01]]", 1, "`01]]`"),
            ("a = [['.', '#']]", 1, "a cell"),
            ("a = [[0, 1],\n [1, 0]", 2, "cut short"),
            ("np.array([[0, 1], [0, 0]]).T", 1, "`.T` follows"),
            ("b = np.pad([[1, 1, 1]], 2)", 1, "`np.pad` may change"),
            ("b = 1 - np.array([[0, 1]])", 1, "`-` may change"),
            ("1-np.array([[0, 1]])", 1, "`1-np.array` may change"),
            ("A = ~[0 1; 1 0]", 1, "`~` may change"),
            ("A = [0 1; 1 0]'", 1, "follows the matrix"),
            ("Work out this board: 1 1 0\n0 1 1\n1 0 0", 1, "may hold a row"),
            ("Step one\nGeneration 0: ##.\n.##\n#..", 2, "may hold a row"),
            ("..0\n.00", 1, "not a row of a picture"),
            ("000\n.0.", 2, "not a row of a picture"),
            ("#X\n.X", 1, "both `#` and `X`"),
            ("x = 3, y = 3\nbo$\n2bo", 3, "cut off"),
            (".#.#.\n#.ll#\n.#.#.", 2, "`ll#` is not a row"),
            ("Input: [[0,1]]\nOutput: [[0,0]]", 2, "follows the matrix"),
            ("a = {'board': [[1]], 'rule': 'B2/S'}", 1, "inside other brackets"),
            ("live = {(0, 1), (1, 0)}", 1, "`cells`"),
            ("np.zeros((1, 1))", 1, "is not the start"),
            ("xs6_69", 1, "cut short"),
            ("xq4_15?", 1, "`?` is not part"),
            ("xq4_15y", 1, "`y` is not part"),
            ("xq4_153\nxp2_7", 2, "one code"),
            ("yl144_1_16_afb5", 1, "does not spell"),
            ("Look:\n```\n.O\n.O", 2, "other end"),
            ("```\n.O\n```\n```\nO.\n```", 4, "second code block"),
            ("Look:\n```\nx = 1, y = 1\n?!\n```", 4, "`?!` is not RLE"),
            ("Two:\nx = 1, y = 1\no!\nx = 2, y = 1\n2o!", 4, "second pattern"),
            (".#.\nx = 1, y = 1\no!", 2, "is not a row"),
            ("2o$\nx = 1, y = 1\no!", 2, "is not RLE"),
            ("> .O\n>  O", 2, "not indented like the first"),
            ("Code: Select all\nbo$2bo$3o!", 1, "needs a header"),
        ],
    );
    assert_faults(
        "invalid_cell",
        &[("[[0 1]\n [2 0]]", 2, "column 0 is `2`"), ("0 1\n1 0\n..", 3, "`..`")],
    );
    assert_faults(
        "not_rectangular",
        &[
            ("[[0 1]\n [1]]", 2, "Row 1"),
            ("int b[3][2] = {{0, 1}};", 1, "declared as 3 by 2"),
            ("int b[][3] = {{0, 1}};", 1, "declared as 1 by 3"),
            ("2 3\n***\n**\n", 3, "heading says 3"),
        ],
    );
    assert_faults("unsupported_rule", &[("rule = B3/S23Investigator\no!", 1, "Investigator rule")]);
}

#[test]
fn a_rule_that_only_prose_names_must_be_given() {
    let server = Server::start();
    for (text, name) in [
        ("Look\nTry it under B36/S23:\nx = 3, y = 1\n3o!", "B36/S23"),
        ("\nA HighLife pattern\n.#.\n.#.", "HighLife"),
        ("Hi,\nthis is day & night.\n```\n0,1\n1,1\n```", "day & night"),
        ("\nIn b2/s\nboard = [[0, 1]]", "b2/s"),
    ] {
        let problem = convert(&server, text, "").problem(422, "invalid_pattern");
        assert_eq!(problem["line"], 2, "{problem}");
        assert!(problem["detail"].as_str().unwrap().contains(name), "{problem}");
        assert_eq!(convert(&server, text, "rule=Life").state()["rule"], "B3/S23");
    }
    assert_eq!(open(&server, "Not HighLife\nx = 1, y = 1, rule = B2/S\no!")["rule"], "B2/S");
}

#[test]
fn brackets_that_fit_no_form_are_malformed() {
    let server = Server::start();
    for (text, words) in [
        ("{\"board\": [[0, 1],]}", "line 1 column 19"),
        ("{board: [[0, 1]]}", "line 1 column 2"),
        ("[[0 1]\n [1 x]]", "Line 2: The matrix needs a cell"),
        ("[[0, 1] [1, 0]]", "needs a comma"),
        ("[0 1 0]", "JSON"),
    ] {
        let problem = convert(&server, text, "").problem(400, "malformed");
        assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
    }
}
