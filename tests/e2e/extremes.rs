//! Sizes, coordinates and counts at their limits, in every combination. None may hang or panic.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::support::waiting::{await_metric, metric};
use crate::support::{GLIDER, Server, assert_has, field_of_blocks, npy};

const E18: i128 = 1_000_000_000_000_000_000;

/// 0, 1, the word boundaries and the limits.
fn size() -> impl Strategy<Value = i128> {
    let large = [20_000, 1 << 31, 1 << 32, 1 << 53, 1 << 61, E18, 4 * E18, 4 * E18 + 1, 1 << 64];
    prop_oneof![2 => 0..=1i128, 3 => select(&[3, 16, 63, 64, 65]), 3 => select(large.to_vec())]
}

fn coordinate() -> impl Strategy<Value = i128> {
    (size(), any::<bool>()).prop_map(|(size, is_negative)| if is_negative { -size } else { size })
}

fn count() -> impl Strategy<Value = i128> {
    select(&[0, 1, 2, 63, 64, 65, 9000, 1 << 32, 1 << 53, E18 - 1, E18])
}

/// Half of the time, `name=value&`.
fn option<T: ToString + std::fmt::Debug>(
    name: &'static str,
    values: impl Strategy<Value = T>,
) -> impl Strategy<Value = String> {
    let pair = move |value: Option<T>| value.map(|value| format!("{name}={}&", value.to_string()));
    prop::option::of(values).prop_map(move |value| pair(value).unwrap_or_default())
}

fn body() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![4 => text().prop_map(String::into_bytes), 1 => array()]
}

/// A board or a stack. Its cells are all there if they are few, and else the file is cut short.
fn array() -> impl Strategy<Value = Vec<u8>> {
    let axis = size().prop_map(|size| size.min(usize::MAX as i128) as usize);
    prop::collection::vec(axis, 2..=4).prop_map(|shape| {
        let count = shape.iter().fold(1, |count: usize, &axis| count.saturating_mul(axis));
        let cells: Vec<u8> = (0..count.min(300_000)).map(|at| u8::from(at % 7 < 3)).collect();
        npy::file("|u1", &shape, &cells)
    })
}

fn text() -> impl Strategy<Value = String> {
    (0..14, size(), size(), coordinate(), coordinate()).prop_map(|(kind, w, h, x, y)| match kind {
        0 => "[]".into(),
        1 => "[[],[]]".into(),
        2 => "[[1,1,1]]".into(),
        3 => r#"{"cells":[]}"#.into(),
        4 => format!(r#"{{"cells":[[0,0],[1,0],[2,0],[{x},{y}]]}}"#),
        5 => format!(r#"{{"bits":"","width":{w},"height":{h}}}"#),
        6 => format!(r#"{{"soup":1,"width":{w},"height":{h}}}"#),
        7 => format!("P4\n{w} {h}\n"),
        8 => format!("P1\n{w} {h}\n"),
        9 => format!("#CXRLE Pos={x},{y} Gen={h}\nx = {w}, y = {h}\n{GLIDER}"),
        10 => format!("{w}o{h}$o!"),
        11 => format!("#Life 1.06\n{x} {y}\n0 0\n"),
        12 => field_of_blocks((w + 1).ilog2().max(4)),
        _ => GLIDER.into(),
    })
}

fn surface() -> impl Strategy<Value = String> {
    let rule = select(&["B3/S23", "B3/S23", "B2/S", "B03/S23", "B2-a/S12", "MAPAP8A/w"]);
    (0..11, rule, size(), size()).prop_map(|(kind, rule, w, h)| match kind {
        0 => format!("rule={rule}&"),
        1 => format!("rule={rule}&topology=unbounded&"),
        2 => format!("rule={rule}&topology=torus&"),
        3 => format!("rule={rule}&topology=bounded&width={w}&height={h}&"),
        4 => format!("rule={rule}&topology=torus&width={w}&height={h}&"),
        5 => format!("rule={rule}:P{w},{h}&"),
        6 => format!("rule={rule}:T{w},{h}&"),
        7 => format!("rule={rule}:T{w}-1,{h}&"),
        8 => format!("rule={rule}:K{w}*,{h}&"),
        9 => format!("rule={rule}:C{w},{h}&"),
        _ => format!("rule={rule}:S{w}&"),
    })
}

fn route() -> impl Strategy<Value = String> {
    let outputs = ["board", "cells", "rle", "plaintext", "macrocell", "bits", "npy", "none"];
    let output = option("output", select(outputs.to_vec()));
    (0..9, output, count(), count(), any::<bool>()).prop_map(|(kind, output, n, every, flag)| {
        match kind {
            0 => format!("/next?{output}raw={flag}&"),
            1 => format!("/simulate?{output}generations={n}&raw={flag}&"),
            2 => format!("/simulate?{output}generations={n}&changes={flag}&"),
            3 | 4 => format!("/analyze?{output}max_generations={n}&measure={flag}&"),
            5 => format!("/frames?{output}generations={n}&every={every}&changes={flag}&"),
            6 => format!("/render?generations={n}&size={}&", if flag { 1 } else { 65 }),
            7 => format!("/render?generations={n}&every={every}&format=gif&size=9&grid=888888&"),
            _ => format!("/batch/simulate?{output}generations={n}&"),
        }
    })
}

fn rare_option() -> impl Strategy<Value = String> {
    let place = || (coordinate(), coordinate());
    prop_oneof![
        4 => Just(String::new()),
        1 => place().prop_map(|(x, y)| format!("x={x}&y={y}")),
        1 => (place(), size(), size()).prop_map(|((x, y), w, h)| format!("window={x},{y},{w},{h}")),
        1 => select(&[1, 8 * E18, 9 * E18]).prop_map(|counter| format!("generation={counter}")),
    ]
}

#[test]
fn every_request_at_the_limits_gets_an_orderly_reply() {
    let limits = ["--time-limit=20ms", "--max-reply=64KiB", "--max-memory=32MiB", "--workers=1"];
    let server = Server::with(&limits);
    let seeded = Config { rng_seed: RngSeed::Fixed(1970), ..Config::default() };
    let config = Config { failure_persistence: None, cases: 8 * seeded.cases, ..seeded };
    let requests = (route(), surface(), rare_option(), body());
    let outcome = TestRunner::new(config).run(&requests, |(route, surface, rare, body)| {
        let reply = server.post(&format!("{route}{surface}{rare}"), body);
        let text = reply.text();
        prop_assert!([200, 400, 422].contains(&reply.status), "{text}");
        prop_assert!(!text.contains(r#""code":"internal""#), "{text}");
        Ok(())
    });
    outcome.unwrap();
    // A job that hangs gets an orderly `time_limit` too, so only this shows it.
    assert_eq!(metric(&server, "lifed_hung_jobs_total"), 0);
    await_metric(&server, "lifed_memory_reserved_bytes", 0);
}

#[test]
fn a_grid_with_a_side_of_zero_has_no_cells() {
    let server = Server::start();
    for (width, height) in [(E18, 0), (0, E18), (20_000, 0), (0, 0)] {
        let sized = |field: &str| format!(r#"{{{field},"width":{width},"height":{height}}}"#);
        let sources = [r#""cells":[]"#, r#""bits":"""#, r#""soup":1"#].map(sized);
        for body in sources.into_iter().chain([format!("P4\n{width} {height}\n")]) {
            for route in
                ["/next?", "/simulate?generations=1e18&", "/analyze?", "/frames?generations=9&"]
            {
                for surface in ["topology=bounded", "topology=torus", "topology=torus&rule=B0/S"] {
                    let reply = server.post(&format!("{route}{surface}&output=bits"), body.clone());
                    let expected = json!({ "bits": "", "population": 0, "width": width });
                    assert_has(reply.lines().last().unwrap(), &expected);
                }
            }
            assert_eq!(server.post("/render?generations=5&topology=torus", body).status, 200);
        }
    }
}

#[test]
fn a_soup_is_not_drawn_if_its_reply_is_too_large() {
    // Drawing it would be refused for the memory instead.
    let server = Server::with(&["--max-memory", "16MiB"]);
    for route in ["/next?", "/next?output=bits&", "/frames?generations=1&", "/analyze?"] {
        let reply = server.post(&format!("{route}soup=1&width=1e5&height=1e5"), "");
        let problem = reply.problem(422, "too_large");
        assert!(problem["detail"].as_str().unwrap().contains("--max-reply"), "{problem}");
    }
}

#[test]
fn the_cheapest_frames_keep_to_the_time_limit() {
    let server = Server::with(&["--time-limit", "50ms", "--max-frames", "1000000000000"]);
    for body in ["[[1]]", "[]", r#"{"cells":[]}"#] {
        let text = server.post("/frames?generations=1e12&output=none", body).text();
        let last: Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
        assert_eq!(last["error"]["code"], "time_limit");
    }
}

#[test]
fn heat_may_sum_to_more_than_128_bits() {
    // Under this rule all cells move right. They are in the even columns of a tile 512 wide, but for
    // its first eight, so nearly half of the cells die in each of 512 generations.
    let side = 1u128 << 61;
    let mut file = format!("[M2]\n{}\n4 1 1 1 1\n4 0 1 0 1\n", "*.*.*.*$".repeat(8));
    for level in 5..=9 {
        let (full, gapped) = (2 * level - 8, 2 * level - 7);
        file += &format!("{level} {full} {full} {full} {full}\n");
        file += &format!("{level} {gapped} {full} {gapped} {full}\n");
    }
    file.extend((10..=61).map(|level| format!("{level} {0} {0} {0} {0}\n", level + 3)));
    let path = format!("/analyze?measure=true&output=none&rule=MAPAP8A/w:T{side},{side}&x=0&y=0");
    let state = Server::start().post(&format!("{path}&max_generations=2000"), file).state();
    assert_eq!(state["period"], 512);
    assert_eq!(state["statistics"]["heat"], (side * side / 512 * 504) as f64);
}
