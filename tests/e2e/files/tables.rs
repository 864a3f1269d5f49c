//! Tables of 0 and 1.

use serde_json::json;

use super::{assert_faults, convert, open};
use crate::support::{Server, assert_has};

#[test]
fn tables_open_as_their_programs_save_them() {
    let server = Server::start();
    for table in [
        "0,1,0\n1,1,0\n",
        "0;1;0\n1;1;0",
        "0\t1\t0\n1\t1\t0\n",
        "0  1 0\n 1 1 0\n",
        "010\n110\n",
        "0, 1, 0\n1, 1, 0\n",
        "0,1,0,\n,,,\n\n1,1,0,\n",
        "0,1,0;\n1,1,0;\n",
        ",,,\n,0,1,0\n,1,1,0\n",
        "\"0\",\"1\",\"0\"\n'1','1','0'\n",
        "\"0,1,0\"\n\"1,1,0\"\n",
        "\"010\"\n\"110\"\n",
        "FALSE,true,False\nTRUE,TRUE,FALSE\n",
        "0,0;1,0;0,00\n1,0;1,0;0,0\n",
        "\"0,0\",\"1,0\",\"0,0\"\n\"1,0\",\"1,0\",\"0,0\"\n",
        "-0 +1 0.\n1e0 10e-1 .0\n",
        "# numpy\n0.000e+00 1.000e+00 0.000e+00\n#0 0 0\n1.000e+00 1.000e+00 0.000e+00\n",
        "sep=;\n0;1;0\n1;1;0\n",
        "My board, for $5!\n\nleft,middle,right\n0,1,0\n1,1,0\n",
        "Generation 0\n===\n0 1 0\n1 1 0\n",
        "Generation 1:\n0 1 0\n1 1 0\n",
        "---\n010\n110\n",
        "Tablero pequeño\n010\n110\n",
        "| a | b | c |\n|---|---|---|\n| 0 | 1 | 0 |\n| 1 | 1 | 0 |\n",
        "2 3\n0 1 0\n1 1 0\n",
        "3,2\n0,1,0\n1,1,0\n",
        // pandas and R.
        "\"V1\" \"V2\" \"V3\"\n\"1\" 0 1 0\n\"2\" 1 1 0\n",
        "        a  b  c\ntop     0  1  0\nbottom  1  1  0\n",
        "0,1,2\n0,1,0\n1,1,0\n",
        ",0,1,2\n0,0,1,0\n1,1,1,0\n",
        "\t0\t1\t2\n0\t0\t1\t0\n1\t1\t1\t0\n",
        ",a,b,c\ntop,0,1,0\nbottom,1,1,0\n",
        "\"\",\"V1\",\"V2, too\",\"V3\"\n\"1\",0,1,0\n\"2\",1,1,0\n",
    ] {
        let reply = convert(&server, table, "");
        assert_eq!(reply.status, 200, "{table:?}: {}", reply.text());
        assert_eq!(reply.state()["board"], json!([[0, 1, 0], [1, 1, 0]]), "{table:?}");
    }
}

#[test]
fn narrow_tables_keep_their_first_row() {
    let server = Server::start();
    for (table, board) in [
        ("0,1\n1,1\n", json!([[0, 1], [1, 1]])),
        (",0,1\n,1,0\n", json!([[0, 1], [1, 0]])),
        (",0,1\n0,1,1\n1,1,0\n", json!([[1, 1], [1, 0]])),
        ("1,0;\n0,0;\n", json!([[1, 0], [0, 0]])),
        ("   0  1\n0  1  1\n1  0  0\n2  0  1\n", json!([[1, 1], [0, 0], [0, 1]])),
        ("0\n1\n", json!([[0], [1]])),
        ("x\n1\n0\n", json!([[1], [0]])),
        ("a,b\n1,0\n", json!([[1, 0]])),
        ("O0,O1\n1,0\n", json!([[1, 0]])),
        ("I\n1,0\n", json!([[1, 0]])),
        ("alive\nTRUE\n0\n", json!([[1], [0]])),
    ] {
        assert_eq!(convert(&server, table, "").state()["board"], board, "{table:?}");
    }
}

#[test]
fn a_table_of_x_and_y_lists_live_cells() {
    let server = Server::start();
    for table in [
        "x,y\n1,0\n-4,1\n",
        "Live cells\n\"X\"\t\"Y\"\n1\t0\n-4\t1\n",
        "y;x\n0;1\n1;-4\n",
        ",x,y\n0,1,0\n1,-4,1\n",
        "   x  y\n0  1  0\n1 -4  1\n",
    ] {
        let expected = json!({"cells": [[1, 0], [-4, 1]], "topology": "unbounded"});
        assert_has(&open(&server, table), &expected);
    }
}

#[test]
fn a_heading_must_fit_its_table() {
    assert_faults(
        "invalid_pattern",
        &[
            ("3 3\n0 1 0\n1 1 0\n", 1, "2 rows of 3"),
            ("   0  1  2\n0  0  1  0\n1  1  1  0\n", 1, "an index or a cell"),
            ("left  right\n0     0      1\n1     1      1\n", 1, "an index or a cell"),
            ("V1 V2\n1 0 1\n", 1, "an index or a cell"),
        ],
    );
}

#[test]
fn a_wrong_cell_is_reported_even_in_the_first_row() {
    assert_faults(
        "invalid_cell",
        &[
            ("0,1,0\n0,2,0\n", 2, "Column 2 has `2`"),
            ("0,1,0\n0,0.5,0\n", 2, "`0.5`"),
            ("0,1,0\n0,,0\n", 2, "Column 2 is empty"),
            ("0,1,0\n0,01\n", 2, "`01`"),
            ("0;1\n0;1,000\n", 2, "`1,000`"),
            ("0,1,0\n0;1;0\n", 2, "`0;1;0`"),
            ("0,1,0\nTotal: 1\n", 2, "start it with `#`"),
            (",1,0\n0,1,0\n", 1, "write them as 0"),
            ("0,l,0\n0,1,0\n", 1, "`l`"),
            ("O,O,1\n0,1,0\n", 1, "`O`"),
            ("O,O,O\n0,1,0\n", 1, "Column 1 has `O`"),
            ("Title\no l I\n0 1 0\n", 2, "`o`"),
            ("O.O;l.O\n0.0;1.0\n", 1, "`O.O`"),
            ("O,O\n0,1,0\n", 1, "`O`"),
            ("lOl\n010\n", 1, "`l`"),
            ("l\n1\n", 1, "`l`"),
            ("X,.,X\n0,1,0\n", 1, "`X`"),
            ("T,F,T\n0,1,0\n", 1, "`T`"),
            ("0,x\n0,1,0\n", 1, "`x`"),
            ("O1O\n010\n", 1, "`O`"),
            ("2,2,2\n0,1,0\n", 1, "`2`"),
            ("-,-,-\n0,1,0\n", 1, "`-`"),
            ("NaN,NaN\n0,1\n", 1, "`NaN`"),
            ("#N/A,1,0\n0,1,0\n", 1, "`#N/A`"),
            ("0,1,0\n#DIV/0!,1,0\n", 2, "`#DIV/0!`"),
            ("1,1,\n,,\n1,1,\n", 1, "write them as 0"),
            (",1,1\n,1,1\n", 1, "write them as 0"),
            ("\t1\t\n\t1\t\n\t1\t\n", 1, "write them as 0"),
            ("||1||\n||1||\n", 1, "write them as 0"),
            ("\"\" \"1\"\n\"\" \"1\"\n", 1, "write them as 0"),
            ("7 3\n8 4\n6 5\n", 2, "`x,y`"),
            ("x,y\n#N/A,2\n3,4\n", 2, "`#N/A`"),
            ("x,y\n1,2\n3,0.5\n", 3, "not two integers"),
            ("Blinker;;\n;;\n1;1;1\n", 2, "write them as 0"),
        ],
    );
}

#[test]
fn a_ragged_table_is_reported_at_its_first_odd_row() {
    assert_faults(
        "not_rectangular",
        &[
            ("0,1\n1", 2, "length is 1"),
            ("Title\n0,1,0\n\n0,1\n0,1,0\n", 4, "length is 2"),
            ("010\n0100\n", 2, "length is 4"),
            (",0,1,2\n0,0,1,0\n1,0,1\n", 3, "length is 2"),
            ("a\tb\tc\n0\t1\t\n1\t0\t\n", 1, "names 3 columns"),
            ("a,b,c\n0,1,\n1,0,\n", 1, "names 3 columns"),
        ],
    );
}
