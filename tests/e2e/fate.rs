//! `/analyze` on the plane: published fates, and random soups held to the oracle.

use serde_json::{Value, json};

use crate::oracle::{self, Cells};
use crate::support::{
    GLIDER, GOSPER_GUN, R_PENTOMINO, Server, assert_has, cells_in, field_of_blocks,
};

fn census(reply: &Value) -> Vec<(&str, u64)> {
    let objects = reply["objects"].as_array().unwrap().iter();
    objects
        .map(|object| (object["apgcode"].as_str().unwrap(), object["count"].as_u64().unwrap()))
        .collect()
}

fn analyze(server: &Server, cells: &Cells, limit: u64) -> Value {
    server.post("/analyze", json!({ "cells": cells, "max_generations": limit }).to_string()).state()
}

fn place(server: &Server, pattern: &str, x: i64, y: i64) -> Cells {
    cells_in(
        &server
            .post(&format!("/simulate?generations=0&output=cells&x={x}&y={y}"), pattern.to_owned())
            .state(),
    )
}

#[test]
fn methuselahs_settle_when_the_life_lexicon_says() {
    let server = Server::start();
    for (pattern, fate, generation, population) in [
        ("6bo$2o$bo3b3o!", "extinct", 130, 0),      // diehard
        ("3o2$bo$bo$bo!", "oscillator", 243, 46),   // thunderbird
        ("ob2o$3o$bo!", "debris", 148, 28),         // the B-heptomino
        ("bo$3bo$2o2b3o!", "debris", 5206, 633),    // Charles Corderman's acorn
        ("o3b3o$3o2bo$bo!", "debris", 17331, 1744), // Andrew Trevorrow's rabbits
        ("10b3o$10bo$10bo3bo$11bo2bo$12b3o2$bo$obo$bo!", "debris", 29053, 1625), // Andrzej Okrasinski's Lidka
    ] {
        let reply = server.post("/analyze", pattern).state();
        let found = (&reply["fate"], &reply["generation"], &reply["population"]);
        assert_eq!(found, (&json!(fate), &json!(generation), &json!(population)), "{pattern}");
    }
}

#[test]
fn the_r_pentominos_census_is_named_and_sorted() {
    let reply = Server::start().post("/analyze?generation=7&output=none", R_PENTOMINO).state();
    assert_eq!((&reply["fate"], &reply["generation"]), (&json!("debris"), &json!(7 + 1103)));
    let counts = [
        ("xs4_33", 8),
        ("xq4_153", 6),
        ("xp2_7", 4),
        ("xs6_696", 4),
        ("xs5_253", 1),
        ("xs6_356", 1),
        ("xs7_2596", 1),
    ];
    assert_eq!(census(&reply), counts);
    assert_eq!(reply["objects"][1], json!({ "apgcode": "xq4_153", "name": "glider", "count": 6 }));
}

#[test]
fn an_object_is_what_recurs_alone() {
    let server = Server::start();
    let pulsar = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!";
    for (pattern, fate, period, displacement, object) in [
        ("2ob2o$2ob2o!", "still_life", 1, Value::Null, ("xs4_33", 2)),
        ("3o$bo!", "oscillator", 2, Value::Null, ("xp2_7", 4)),
        ("2o$o$3bo$2b2o!", "oscillator", 2, Value::Null, ("xp2_318c", 1)),
        (
            pulsar,
            "oscillator",
            3,
            Value::Null,
            ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 1),
        ),
        ("2bo4bo$2ob4ob2o$2bo4bo!", "oscillator", 15, Value::Null, ("xp15_4r4z4r4", 1)),
        ("bo2bo$o$o3bo$4o!", "spaceship", 4, json!([-2, 0]), ("xq4_6frc", 1)),
        ("bo19bo$2bo19bo$3o17b3o!", "spaceship", 4, json!([1, 1]), ("xq4_153", 2)),
    ] {
        let reply = server.post("/analyze", pattern).state();
        let found = (&reply["fate"], &reply["period"], &reply["displacement"], census(&reply));
        assert_eq!(found, (&json!(fate), &json!(period), &displacement, vec![object]), "{pattern}");
    }
}

#[test]
fn under_another_rule_an_object_has_its_name_only_if_it_behaves_as_in_life() {
    let server = Server::start();
    let reply = server.post("/analyze?rule=B36/S23", GLIDER).state();
    assert_eq!(reply["objects"], json!([{ "apgcode": "xq4_153", "name": "glider", "count": 1 }]));
    // Here the ends of a row of three die, and it becomes two cells, which become the row again.
    let reply = server.post("/analyze?rule=B2i3i/S0", "3o!").state();
    assert!(reply["objects"].as_array().unwrap().iter().all(|object| object["name"].is_null()));
}

#[test]
fn a_meeting_however_far_off_is_not_debris() {
    let server = Server::start();
    let glider = place(&server, GLIDER, 0, 0);
    for distance in [300, 1_000_000_000_000_000] {
        let in_the_way = &glider | &place(&server, "2o$2o!", distance, distance + 1);
        assert_eq!(analyze(&server, &in_the_way, 1000)["fate"], "undecided");
        let beside_the_way = &glider | &place(&server, "2o$2o!", distance + 9, distance);
        let reply = analyze(&server, &beside_the_way, 1000);
        assert_eq!((&reply["fate"], &reply["generation"]), (&json!("debris"), &json!(0)));
    }
}

#[test]
fn debris_with_a_long_period_is_found_within_a_small_limit() {
    // Bill Gosper's twin bees shuttle, of period 46, and a glider that leaves it.
    let pattern =
        "17b2o$2o15bobo7b2o$2o17bo7b2o$17b3o4$17b3o$2o17bo$2o15bobo$17b2o30$61bo$62bo$60b3o!";
    let reply = Server::start().post("/analyze?max_generations=10", pattern).state();
    assert_eq!((&reply["fate"], &reply["generation"]), (&json!("debris"), &json!(0)));
}

#[test]
fn debris_does_not_wait_for_its_objects_joint_period() {
    let server = Server::start();
    let objects = [
        "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!", // George Collins's tumbler, of period 14
        "2bo4bo$2ob4ob2o$2bo4bo!",                  // John Conway's pentadecathlon, 15
        "17b2o$2o15bobo7b2o$2o17bo7b2o$17b3o4$17b3o$2o17bo$2o15bobo$17b2o!", // Bill Gosper's twin bees shuttle, 46
        GLIDER,
    ];
    let cells = (0..).zip(objects).flat_map(|(at, object)| place(&server, object, 100 * at, 0));
    let cells = cells.collect();
    for limit in [0, 500, 100_000, 1_000_000_000_000_000_000] {
        let reply = analyze(&server, &cells, limit);
        assert_has(&reply, &json!({ "fate": "debris", "generation": 0 }));
        let kinds = census(&reply).into_iter().map(|(code, _)| code.split('_').next().unwrap());
        assert_eq!(Vec::from_iter(kinds), ["xp14", "xp15", "xp46", "xq4"]);
    }
}

#[test]
fn oscillators_recur_together_after_the_least_multiple_of_their_periods() {
    let server = Server::start();
    // George Collins's tumbler, John Conway's pentadecathlon and a blinker.
    let objects = ["bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!", "2bo4bo$2ob4ob2o$2bo4bo!", "3o!"];
    let cells = (0..).zip(objects).flat_map(|(at, object)| place(&server, object, 40 * at, 0));
    let cells = cells.collect();
    assert_eq!((1..=210).find(|&period| after(&cells, period) == cells), Some(210));
    for limit in [210, 100_000] {
        let expected = json!({ "fate": "oscillator", "period": 210, "generation": 0 });
        assert_has(&analyze(&server, &cells, limit), &expected);
    }
    assert_has(&analyze(&server, &cells, 209), &json!({ "fate": "undecided", "generation": 209 }));
}

#[test]
fn two_objects_that_change_places_recur_sooner_than_either() {
    // Each goes round one loop, and they never meet. The periods are bgolly's.
    let (server, path) = (Server::start(), "/analyze?rule=B2e3-ky4ryz5cj6ei/S2-c3-jq4ein6e");
    for (pattern, period) in [("2o$2o$3o!", 120), ("2o$2o5b3o$3o5b2o$8b2o!", 60)] {
        let reply = server.post(path, pattern).state();
        assert_has(&reply, &json!({ "fate": "oscillator", "period": period, "generation": 0 }));
        assert!(matches!(census(&reply)[..], [(_, 1)]), "{reply}");
    }
}

#[test]
fn a_glider_that_skirts_a_line_of_blocks_meets_only_the_one_in_its_way() {
    let server = Server::start();
    let block = |x: i64, y: i64| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
    let mut cells = place(&server, GLIDER, 0, 0);
    cells.extend((1..2000).flat_map(|at| block(7 * at + 6, 7 * at)));
    let reply = analyze(&server, &cells, 100);
    assert_has(&reply, &json!({ "fate": "debris", "generation": 0 }));
    assert_eq!(census(&reply), [("xs4_33", 1999), ("xq4_153", 1)]);
    cells.extend(block(7000, 7001));
    assert_eq!(analyze(&server, &cells, 100)["fate"], "undecided");
}

#[test]
fn the_parts_of_an_oscillator_are_one_object_wherever_it_lies() {
    let server = Server::start();
    let pentadecathlon = after(&place(&server, "2bo4bo$2ob4ob2o$2bo4bo!", 0, 0), 7);
    let upright = |at: i64| pentadecathlon.iter().map(move |&(x, y)| (y + 20 * at, x + at - 20));
    let reply = analyze(&server, &(0..40).flat_map(upright).collect(), 1000);
    assert_eq!(census(&reply), [("xp15_4r4z4r4", 40)]);
}

#[test]
fn an_object_whose_parts_seldom_meet_is_found_in_debris() {
    // Two pentadecathlons send a glider back and forth.
    let (server, pentadecathlon) = (Server::start(), "2bo4bo$2ob4ob2o$2bo4bo!");
    let parts = [(pentadecathlon, 0, 0), ("o$b2o$2o!", 16, 3), (pentadecathlon, 85, 64)];
    let relay = parts.into_iter().flat_map(|(part, x, y)| place(&server, part, x, y)).collect();
    assert_eq!(after(&relay, 540), relay);

    let reply = analyze(&server, &(&relay | &place(&server, GLIDER, 200, 200)), 100_000);
    assert_has(&reply, &json!({ "fate": "debris", "generation": 0 }));
    let kinds = census(&reply).into_iter().map(|(code, _)| code.split('_').next().unwrap());
    assert_eq!(Vec::from_iter(kinds), ["xp540", "xq4"]);
}

#[test]
fn blinkers_in_thue_morse_phases_have_period_2() {
    let server = Server::start();
    let mut cells = place(&server, "2o$2o!", -9, -9);
    for at in 0..64i64 {
        let (x, y, is_upright) = (at % 8 * 256, at / 8 * 256, at.count_ones() % 2 == 1);
        cells.extend((-1..=1).map(|arm| if is_upright { (x, y + arm) } else { (x + arm, y) }));
    }
    for limit in [2, 500, 100_000] {
        let expected = json!({ "fate": "oscillator", "period": 2, "generation": 0 });
        assert_has(&analyze(&server, &cells, limit), &expected);
    }
}

#[test]
fn a_spacefiller_is_undecided() {
    // Tim Coe's Max. The population is bgolly's.
    let max = "18bo$17b3o$12b3o4b2o$11bo2b3o2bob2o$10bo3bobo2bobo$10bo4bobobobob2o$12bo4bobo3b2o$\
               4o5bobo4bo3bob3o$o3b2obob3ob2o9b2o$o5b2o5bo$bo2b2obo2bo2bob2o$7bobobobobobo5b4o$\
               bo2b2obo2bo2bo2b2obob2o3bo$o5b2o3bobobo3b2o5bo$o3b2obob2o2bo2bo2bob2o2bo$\
               4o5bobobobobobo$10b2obo2bo2bob2o2bo$13bo5b2o5bo$b2o9b2ob3obob2o3bo$\
               2b3obo3bo4bobo5b4o$2b2o3bobo4bo$2b2obobobobo4bo$5bobo2bobo3bo$4b2obo2b3o2bo$\
               6b2o4b3o$7b3o$8bo!";
    let reply = Server::start().call("/analyze?output=none", max).state();
    let expected =
        json!({ "fate": "undecided", "generation": 100_000, "population": 2_500_950_195u64 });
    assert_has(&reply, &expected);
}

#[test]
fn a_fate_outlives_a_census_that_cannot_fit() {
    let (server, vast) = (Server::start(), field_of_blocks(20));
    let problem = server.call("/analyze?output=none", &vast).problem(422, "too_large");
    assert!(problem["detail"].as_str().unwrap().contains("`census` is false"), "{problem}");
    let reply = server.call("/analyze?output=none&census=false", &vast).state();
    assert_has(&reply, &json!({ "fate": "still_life", "population": 1u64 << 36, "objects": null }));

    let reply = server.call("/analyze", json!({ "pattern": R_PENTOMINO, "census": false })).state();
    assert_has(&reply, &json!({ "fate": "debris", "generation": 1103, "objects": null }));
    server.call("/analyze?census=0", GLIDER).problem(422, "invalid_request");
}

#[test]
fn a_job_that_runs_out_of_time_says_how_far_it_got() {
    const START: u64 = 1_000_000_000_000;
    let server = Server::with(&["--time-limit", "500ms"]);
    let torus = "topology=torus&width=509&height=503";
    for task in ["simulate?generations", "analyze?max_generations", "render?generations"] {
        for space in [torus, "topology=unbounded"] {
            let path = format!("/{task}=1e18&generation={START}&rule=B2/S&{space}");
            let problem = server.call(&path, GLIDER).problem(422, "time_limit");
            let reached = problem["generation"].as_u64().unwrap();
            assert!((START + 1..2 * START).contains(&reached), "{path}: {problem}");
            assert!(!problem["detail"].as_str().unwrap().contains("back"), "{problem}");
        }
    }
}

#[test]
fn two_guns_that_will_collide_are_undecided_at_any_limit() {
    let server = Server::start();
    let gun = place(&server, GOSPER_GUN, 0, 0);
    let facing = gun.iter().map(|&(x, y)| (1_000_000_000_000_028 - x, 1_000_000_000_000_000 - y));
    let both = &gun | &facing.collect();
    // Each gun has 36 cells, and adds a glider of 5 in every 30 generations.
    for (limit, population) in [(0u64, 72u64), (300, 172), (30_000, 10_072)] {
        let request = json!({ "cells": both, "max_generations": limit, "output": "none" });
        let expected = json!({
            "fate": "undecided", "generation": limit, "population": population, "objects": null,
        });
        assert_has(&server.call("/analyze", request).state(), &expected);
    }
}

#[test]
fn a_distant_block_does_not_hide_a_guns_growth() {
    let pattern = GOSPER_GUN.replace('!', "100000000000000$2o$2o!");
    let reply = Server::start().post("/analyze?max_generations=1e13&output=none", pattern).state();
    assert_eq!(reply["fate"], "gun");
}

#[test]
fn many_spaceships_are_debris_unless_two_of_them_will_collide() {
    let server = Server::start();
    let glider = place(&server, GLIDER, 0, 0);
    let fleet = (0..3000).flat_map(|at| glider.iter().map(move |&(x, y)| (x + 20 * at, y)));
    let mut cells: Cells = fleet.collect();
    cells.extend(place(&server, "2o$2o!", -20, 0));
    let reply = analyze(&server, &cells, 100);
    assert_eq!(census(&reply), [("xq4_153", 3000), ("xs4_33", 1)]);
    cells.extend(glider.iter().map(|&(x, y)| (1_030_000 - x, 1_000_000 - y)));
    assert_eq!(analyze(&server, &cells, 100)["fate"], "undecided");
}

#[test]
fn a_long_period_is_found_if_it_just_fits() {
    // A glider goes once round a torus in four generations for each cell of its path.
    let (server, period) = (Server::start(), 4 * 31 * 37);
    let path =
        |limit| format!("/analyze?topology=torus&width=31&height=37&max_generations={limit}");
    assert_eq!(server.post(&path(period), GLIDER).state()["period"], period);
    assert_eq!(server.post(&path(period - 1), GLIDER).state()["fate"], "undecided");
}

fn after(cells: &Cells, generations: u64) -> Cells {
    (0..generations).fold(cells.clone(), |cells, _| oracle::next_cells(&cells, oracle::life))
}

/// Whether a state is a union of parts that each recur in 12 generations and leave each other alone.
/// The parts are its clusters, with any that do not recur alone merged into a near one.
fn falls_apart(state: &Cells) -> bool {
    let recurs = |part: &Cells| {
        let later = after(part, 12);
        let (Some(from), Some(to)) = (part.first(), later.first()) else { return false };
        part.iter().map(|&(x, y)| (x + to.0 - from.0, y + to.1 - from.1)).eq(later.iter().copied())
    };
    let within = |a: &Cells, b: &Cells, gap: i64| {
        a.iter().any(|a| b.iter().any(|b| (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= gap))
    };
    let mut parts: Vec<(Cells, bool)> =
        state.iter().map(|&cell| (Cells::from([cell]), false)).collect();
    for gap in 1..=2 {
        let joins = |a: &(Cells, bool), b: &(Cells, bool)| {
            (gap == 1 || !a.1 && !b.1) && within(&a.0, &b.0, gap)
        };
        let mut merged: Vec<(Cells, bool)> = Vec::new();
        for mut part in parts {
            while let Some(at) = merged.iter().position(|other| joins(&part, other)) {
                part.0.extend(merged.swap_remove(at).0);
            }
            merged.push(part);
        }
        parts = merged.into_iter().map(|(part, _)| (part.clone(), recurs(&part))).collect();
    }
    let (mut whole, all_recur) = (state.clone(), parts.iter().all(|part| part.1));
    all_recur
        && (0..400).all(|_| {
            whole = after(&whole, 1);
            parts.iter_mut().for_each(|part| part.0 = after(&part.0, 1));
            whole == parts.iter().flat_map(|part| part.0.iter().copied()).collect()
        })
}

#[test]
fn soups_fall_apart_at_the_generation_reported_and_no_sooner() {
    let (server, mut debris) = (Server::start(), 0);
    for seed in 0..60 {
        let soup = oracle::cells_of(&oracle::soup(7, 7, seed));
        let reply = analyze(&server, &soup, 400);
        if reply["fate"] != "debris" {
            continue;
        }
        debris += 1;
        let before = after(&soup, reply["generation"].as_u64().unwrap() - 1);
        assert_eq!(cells_in(&reply), after(&before, 1), "seed {seed}");
        assert!(falls_apart(&cells_in(&reply)) && !falls_apart(&before), "seed {seed}");
    }
    assert!(debris >= 5, "only {debris} soups were checked");
}
