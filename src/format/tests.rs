//! However a body is shaped, reading it counts as work and stops when the budget says so.

use super::{Settings, json, read_file, unwrap};
use crate::budget::Budget;
use crate::cost::Work;
use crate::error::{Code, Result};
use crate::testing::budget;

const LONG: usize = 4 << 20;

/// `shape` with the text between `<` and `>` repeated to fill [`LONG`] bytes.
fn expand(shape: &str) -> String {
    let (before, rest) = shape.split_once('<').unwrap();
    let (repeated, after) = rest.split_once('>').unwrap();
    [before, &repeated.repeat(LONG / repeated.len()), after].concat()
}

/// `read` must give up within a small part of the text after `allowance` is spent.
#[track_caller]
fn assert_stops(shape: &str, allowance: usize, read: fn(&str, &Budget) -> Result<()>) {
    let budget = budget().allowing(allowance as Work);
    let code = read(&expand(shape), &budget).map_err(|error| error.code);
    assert_eq!(code, Err(Code::Cancelled), "{shape:?}");
    let excess = budget.spent() - allowance as Work;
    assert!(excess < LONG as Work / 8, "{shape:?} went on for {excess}");
}

#[test]
fn a_long_stretch_of_json_can_be_stopped() {
    for shape in [
        r#"{"objects":<[>"#,
        r#"{"objects":[<0,>0]}"#,
        r#"{"cells":[<[0,0],>[0,0]]}"#,
        r#"{"objects":"<\n>"}"#,
        r#"{"<a>":0}"#,
        r#"{"x":1<0>}"#,
        r#"{< >"board":[]}"#,
        r#"{"board":[]}< >"#,
        "[< >[1]]",
        "[[1< >]]",
        "[[1.<0>]]",
        "[[2],<[>",
    ] {
        assert_stops(shape, LONG / 8, |text, budget| {
            json::Body::read(text.as_bytes(), budget).map(drop)
        });
    }
    assert_stops(r#""<\n>""#, LONG / 8, |text, budget| json::string(text, budget).map(drop));
    for shape in ["[< >]", "[[0,0.<0>]]"] {
        assert_stops(shape, LONG / 8, |text, budget| {
            json::cells::read(text.as_bytes(), budget).map(drop)
        });
    }
}

#[test]
fn repeated_fields_are_refused_without_reading_them_all() {
    let budget = budget();
    let body = json::Body::read(expand(r#"{<"x":0,>"y":0}"#).as_bytes(), &budget);
    assert_eq!(body.err().unwrap().code, Code::InvalidRequest);
    assert!(budget.spent() < 10_000);
}

#[test]
fn the_work_within_one_line_can_be_stopped() {
    // Each allowance pays for finding the long line, as often as that happens before it is read.
    for (shape, times_found) in [
        ("<,>", 3),
        ("0<,>1", 3),
        ("0<,\"\">", 3),
        ("0,<a>", 3),
        ("<.>", 2),
        ("<b>!", 2),
        ("x=1,y=1\n<2ob>!", 2),
        ("<x=1,>\no!", 2),
        ("x=1,y=1\n#r <1>\no!", 1),
        ("#Life 1.06\n0< >0", 1),
        ("#Life 1.05\n<.>", 1),
        ("[M2]\n4< >0 0 0 0", 1),
    ] {
        assert_stops(shape, times_found * LONG + LONG / 2, |text, budget| {
            read_file(text.as_bytes(), Settings::default(), budget).map(drop)
        });
    }
}

#[test]
fn a_pasted_form_takes_work_in_step_with_its_length() {
    for shape in [
        "<#>",
        "<# . >",
        "<Title\n>?",
        "<(>",
        "<[>",
        "<a[>",
        "<a[]>",
        "</*>",
        "<[new >",
        "a = [<[1 2] >]",
        "a = [<[0 1]\n>[0]]",
        "xp2_<v>",
        "<`a>",
        "<[code >",
        "<\u{a0}>",
        "<words\n>x = 1, y = 1\no!",
    ] {
        let (text, budget) = (expand(shape), budget().allowing(1000 * LONG as Work));
        let read = unwrap(text.as_bytes(), &budget).and_then(|inside| {
            read_file(inside.as_deref().unwrap_or(text.as_bytes()), Settings::default(), &budget)
        });
        assert_ne!(read.err().map(|error| error.code), Some(Code::Cancelled), "{shape:?}");
    }
}
