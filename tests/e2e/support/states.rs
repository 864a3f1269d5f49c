//! States as tests write, run and compare them.

use serde_json::Value;

use crate::oracle::{self, Cells};

/// `actual` has every field of `expected`, in which null means absent.
#[track_caller]
pub fn assert_has(actual: &Value, expected: &Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&actual[name], value, "`{name}` of {actual}");
    }
}

/// The `cells` of a reply.
#[track_caller]
pub fn cells_in(state: &Value) -> Cells {
    serde_json::from_value(state["cells"].clone()).unwrap()
}

/// The oracle's Life on the plane, from generation 0 on.
pub fn life_from(cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::successors(Some(cells), |cells| Some(oracle::next_cells(cells, oracle::life)))
}

/// x, y, width and height.
pub fn bounding_box(cells: &Cells) -> [i64; 4] {
    let span = |of: fn(&(i64, i64)) -> i64| {
        let (least, most) =
            (cells.iter().map(of).min().unwrap(), cells.iter().map(of).max().unwrap());
        (least, most - least + 1)
    };
    let ((x, width), (y, height)) = (span(|cell| cell.0), span(|cell| cell.1));
    [x, y, width, height]
}

/// A macrocell of side 2^`level`, with a block in the corner of every 8 by 8 cells.
pub fn field_of_blocks(level: u32) -> String {
    let nodes = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n**$**$\n{}", nodes.collect::<String>())
}
