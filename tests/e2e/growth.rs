//! Guns, rakes and puffers. Their figures are LifeWiki's, and random scenes are held to long runs.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::oracle::Cells;
use crate::support::{GOSPER_GUN, Server, assert_has, cells_in, life_from};

fn cells_of(server: &Server, pattern: &str) -> Cells {
    cells_in(&server.call("/simulate?generations=0&output=cells", pattern).state())
}

fn moved(cells: &Cells, dx: i64, dy: i64) -> Cells {
    cells.iter().map(|&(x, y)| (x + dx, y + dy)).collect()
}

fn analyze(server: &Server, cells: &Cells, max_generations: u64) -> Value {
    let request = json!({ "cells": cells, "max_generations": max_generations });
    server.post("/analyze", request.to_string()).state()
}

fn population_after(server: &Server, cells: &Cells, generations: u64) -> u64 {
    let request = json!({ "cells": cells, "generations": generations, "output": "none" });
    server.post("/simulate", request.to_string()).state()["population"].as_u64().unwrap()
}

fn emits(name: &str, apgcode: &str, count: u64) -> Value {
    json!([{ "apgcode": apgcode, "name": name, "count": count }])
}

#[test]
fn well_known_engines_have_their_published_figures() {
    let server = Server::start();
    for (name, fate, period, displacement, emitted) in [
        ("Gosper glider gun", "gun", 30, json!(null), emits("glider", "xq4_153", 1)),
        ("Simkin glider gun", "gun", 120, json!(null), emits("glider", "xq4_153", 1)),
        ("B-52 bomber", "gun", 104, json!(null), emits("glider", "xq4_153", 2)),
        ("space rake", "rake", 20, json!([10, 0]), emits("glider", "xq4_153", 1)),
        ("blinker puffer 1", "puffer", 8, json!([-4, 0]), emits("blinker", "xp2_7", 1)),
        // Ten cells that become Charles Corderman's block-laying switch engine, by Paul Callahan.
        (
            "6bo$4bob2o$4bobo$4bo$2bo$obo!",
            "puffer",
            288,
            json!([-24, -24]),
            emits("block", "xs4_33", 8),
        ),
    ] {
        let reply = server.call("/analyze?output=none", name).state();
        let expected = json!({
            "fate": fate, "period": period, "displacement": displacement, "emits": emitted,
            "objects": null, "growth": null,
        });
        assert_has(&reply, &expected);
    }
}

#[test]
fn the_reply_is_a_state_of_the_run_and_can_be_posted_back() {
    let server = Server::start();
    let gun = cells_of(&server, GOSPER_GUN);
    for max_generations in [400, 1000, 100_000, 1_000_000_000_000_000_000] {
        let reply = analyze(&server, &gun, max_generations);
        let generation = reply["generation"].as_u64().unwrap();
        assert!(generation <= max_generations.min(1000), "{generation}");
        assert_eq!(cells_in(&reply), life_from(gun.clone()).nth(generation as usize).unwrap());
        let again = server.call("/analyze?measure=true", reply).state();
        assert_has(&again, &json!({ "fate": "gun", "period": 30, "statistics": null }));
    }
}

#[test]
fn emits_is_left_out_where_objects_would_be() {
    let reply = Server::start().call("/analyze?census=false", GOSPER_GUN).state();
    assert_has(&reply, &json!({ "fate": "gun", "period": 30, "emits": null }));
}

#[test]
fn a_block_in_the_lane_prevents_a_proof_however_far_off_it_is() {
    let server = Server::start();
    let gun = cells_of(&server, GOSPER_GUN);
    let block = cells_of(&server, "block");
    for distance in [10_000, 1_000_000_000_000_000] {
        let in_the_lane = &gun | &moved(&block, distance + 14, distance);
        let growth = json!({ "period": 30, "population": 5 });
        assert_has(
            &analyze(&server, &in_the_lane, 3000),
            &json!({ "fate": "undecided", "growth": growth }),
        );
        let beside_the_lane = &gun | &moved(&block, distance + 22, distance);
        assert_has(&analyze(&server, &beside_the_lane, 3000), &json!({ "fate": "gun" }));
    }
}

#[test]
fn a_spaceship_may_cross_a_stream_between_two_gliders() {
    let server = Server::start();
    let gun = cells_of(&server, "Simkin glider gun");
    let ship = cells_of(&server, "LWSS");
    let glider = cells_in(
        &server.call("/simulate?generations=8000&output=cells", "Simkin glider gun").state(),
    );
    let &(x, y) = glider.iter().max_by_key(|cell| cell.1.abs()).unwrap();
    let far = 1_000_000;
    let alone = population_after(&server, &gun, far) + population_after(&server, &ship, far);
    let mut crossings = 0;
    // The ship flies left, and reaches the lane long after the head of the stream has passed.
    for lag in (0..60).step_by(5) {
        let scene = &gun | &moved(&ship, x + 6000 + lag, y);
        let crosses = population_after(&server, &scene, far) == alone;
        assert_eq!(analyze(&server, &scene, 4000)["fate"] == "gun", crosses, "lag {lag}");
        crossings += u32::from(crosses);
    }
    assert!((1..12).contains(&crossings), "{crossings} of 12 ships crossed");
}

#[test]
fn an_oscillator_that_never_meets_the_engine_is_no_part_of_its_period() {
    let server = Server::start();
    let gun = cells_of(&server, GOSPER_GUN);
    for name in ["figure eight", "tumbler", "twin bees shuttle", "pentadecathlon"] {
        let scene = &gun | &moved(&cells_of(&server, name), 0, -30);
        assert_has(&analyze(&server, &scene, 10_000), &json!({ "fate": "gun", "period": 30 }));
    }
}

#[test]
fn objects_that_lie_one_period_apart_change_nothing() {
    let server = Server::start();
    let rake = cells_of(&server, "space rake");
    let block = cells_of(&server, "block");
    for count in [2, 3, 100] {
        let row = (0..count).flat_map(|at| moved(&block, 300 + 10 * at, 40));
        let reply = analyze(&server, &(&rake | &row.collect()), 5000);
        assert_has(&reply, &json!({ "fate": "rake", "period": 20, "displacement": [10, 0] }));
    }
    let two_gliders = moved(&cells_of(&server, "bo$2bo$3o6$9bo$7bobo$8b2o!"), -100, -170);
    let scene = &cells_of(&server, GOSPER_GUN) | &two_gliders;
    assert_has(&analyze(&server, &scene, 5000), &json!({ "fate": "gun", "period": 30 }));
}

#[test]
fn another_gun_that_fires_into_an_eater_is_only_an_oscillator() {
    let server = Server::start();
    let eater = cells_of(&server, "2o$bo$bobo$2b2o!");
    let simkin = "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$\
                  20bo$21b3o$23bo!";
    let pair = &eater | &moved(&cells_of(&server, simkin), 60, 76);
    assert_has(&analyze(&server, &pair, 10_000), &json!({ "fate": "oscillator", "period": 120 }));
    let scene = &pair | &moved(&cells_of(&server, GOSPER_GUN), 160, 126);
    assert_has(&analyze(&server, &scene, 10_000), &json!({ "fate": "gun", "period": 30 }));
}

#[test]
fn a_large_slow_spaceship_may_fly_beside_the_lane() {
    let server = Server::start();
    // The 2-engine Cordership by Aidan F. Pierce. It stays 11 cells clear, but its box does not.
    let ship = "19b2o$19b4o$19bob2o2$20bo$19b2o$19b3o$21bo$33b2o$33b2o7$36bo$35b2o$34bo3bo$35b2o2bo$\
                40bo$37bobo$38bo$38bo$38b2o$38b2o3$13bo10bo$12b5o5bob2o11bo$11bo10bo3bo9bo$\
                12b2o8b3obo9b2o$13b2o9b2o12bo$2o13bo21b3o$2o35b3o7$8b2o$8b2o11b2o$19b2o2bo$\
                24bo3bo$18bo5bo3bo$19bo2b2o3bobo$20b3o5bo$28bo!";
    let scene = &cells_of(&server, GOSPER_GUN) | &moved(&cells_of(&server, ship), 222, 150);
    assert_has(&analyze(&server, &scene, 10_000), &json!({ "fate": "gun", "period": 30 }));
}

#[test]
fn two_engines_that_move_apart_are_undecided() {
    let server = Server::start();
    let puffer = cells_of(&server, "blinker puffer 1");
    let scene = &puffer | &moved(&cells_of(&server, GOSPER_GUN), 100, 100);
    assert_eq!(analyze(&server, &scene, 2000)["fate"], "undecided");
}

/// An engine, and the cells that it gains in [`JOINT_PERIOD`] generations.
const ENGINES: [(&str, u64); 3] =
    [("Gosper glider gun", 20), ("space rake", 30), ("blinker puffer 1", 45)];
const OBJECTS: [&str; 8] =
    ["block", "beehive", "blinker", "pulsar", "pentadecathlon", "figure eight", "glider", "LWSS"];
/// A multiple of the periods of all those engines and objects.
const JOINT_PERIOD: u64 = 120;

/// One of the objects, in some phase and orientation, and mostly on or beside a line from the engine.
#[derive(Debug)]
struct Placement {
    name: &'static str,
    phase: usize,
    orientation: u8,
    x: i64,
    y: i64,
}

fn any_placement() -> impl Strategy<Value = Placement> {
    let distance = prop_oneof![0..60i64, 0..600i64, 0..100_000i64];
    let place = (-1..=1i64, -1..=1i64, distance, -25..35i64, -25..35i64);
    (select(OBJECTS.to_vec()), 0..15usize, 0..8u8, place).prop_map(
        |(name, phase, orientation, (dx, dy, distance, x, y))| Placement {
            name,
            phase,
            orientation,
            x: x + dx * distance,
            y: y + dy * distance,
        },
    )
}

impl Placement {
    fn cells(&self, server: &Server) -> Cells {
        let phase = life_from(cells_of(server, self.name)).nth(self.phase).unwrap();
        let orient = |(x, y): (i64, i64)| {
            let (x, y) = if self.orientation & 1 == 0 { (x, y) } else { (y, x) };
            let x = if self.orientation & 2 == 0 { x } else { -x };
            let y = if self.orientation & 4 == 0 { y } else { -y };
            (x + self.x, y + self.y)
        };
        phase.into_iter().map(orient).collect()
    }
}

#[test]
fn every_proof_among_random_objects_holds_a_billion_generations_on() {
    let server = Server::start();
    let proofs = std::cell::Cell::new(0);
    let refusals = std::cell::Cell::new(0);
    let config = Config { cases: 150, rng_seed: RngSeed::Fixed(1970), ..Config::default() };
    let scenes = (select(ENGINES.to_vec()), prop::collection::vec(any_placement(), 1..4));
    let mut runner =
        TestRunner::new(Config { failure_persistence: None, max_shrink_iters: 0, ..config });
    let outcome = runner.run(&scenes, |((engine, gain), placements)| {
        let mut scene = cells_of(&server, engine);
        for placement in &placements {
            scene.extend(placement.cells(&server));
        }
        let reply = analyze(&server, &scene, 1500);
        if reply["emits"].is_null() {
            refusals.set(refusals.get() + 1);
            return Ok(());
        }
        proofs.set(proofs.get() + 1);
        // Any later collision would all but surely change the population.
        let state = cells_in(&reply);
        for periods in [1, 1000, 10_000_000] {
            let population = population_after(&server, &state, periods * JOINT_PERIOD);
            prop_assert_eq!(population, state.len() as u64 + periods * gain);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(proofs.get() >= 75 && refusals.get() >= 15, "{proofs:?} proofs, {refusals:?} refusals");
}

#[test]
fn max_population_ends_an_explosion_at_a_state_of_the_run() {
    let server = Server::start();
    let soup = "soup=1&width=32&height=32&topology=unbounded&rule=B34/S34";
    let reply = server.post(&format!("/analyze?{soup}&max_population=5000"), "").state();
    assert_has(&reply, &json!({ "fate": "undecided", "growth": null }));
    assert!((5001..50_000).contains(&reply["population"].as_u64().unwrap()), "{reply}");
    let path = format!("/simulate?{soup}&generations={}", reply["generation"]);
    assert_eq!(server.post(&path, "").state()["pattern"], reply["pattern"]);

    let reply = server.call("/analyze?max_population=130", GOSPER_GUN).state();
    assert_eq!(reply["fate"], "undecided");

    // The glider has five cells.
    for (limit, fate) in [(4, "undecided"), (5, "spaceship")] {
        let reply = server.call(&format!("/analyze?max_population={limit}"), "glider").state();
        assert_has(&reply, &json!({ "fate": fate, "generation": 0 }));
    }
}
