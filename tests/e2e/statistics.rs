//! What `/analyze` adds to a fate: `statistics` and `growth`.

use serde_json::json;

use crate::oracle::Cells;
use crate::support::{GLIDER, GOSPER_GUN, R_PENTOMINO, Server, assert_has, cells_in, life_from};

#[test]
fn the_figures_of_an_oscillator_are_the_oracles() {
    let server = Server::start();
    // The toad, the pentadecathlon, and the pulsar that two rows become.
    for (pattern, modulus) in [("b3o$3o!", 2), ("10o!", 15), ("5o$o3bo!", 3)] {
        let reply = server.call("/analyze?measure=true&output=cells", pattern).state();
        let period = reply["period"].as_u64().unwrap() as usize;
        let phases: Vec<_> = life_from(cells_in(&reply)).take(period + 1).collect();
        let changes: usize = phases.windows(2).map(|two| (&two[0] ^ &two[1]).len()).sum();
        let ever: Cells = phases.iter().flatten().copied().collect();
        let rotor = ever.iter().filter(|cell| !phases.iter().all(|phase| phase.contains(cell)));
        let expected = json!({
            "min_population": phases.iter().map(Cells::len).min(),
            "max_population": phases.iter().map(Cells::len).max(),
            "heat": changes as f64 / period as f64,
            "volatility": rotor.count() as f64 / ever.len() as f64,
            "mod": modulus,
        });
        assert_eq!(reply["statistics"], expected, "{pattern}");
    }
}

#[test]
fn each_fate_has_the_figures_that_suit_it() {
    let server = Server::start();
    let statistics = |query: &str, pattern: &str| {
        server.call(&format!("/analyze?{query}"), pattern).state()["statistics"].take()
    };
    // The Life Lexicon gives the glider a heat of 4, and the blinker a volatility of 0.8.
    let glider = json!({"min_population": 5, "max_population": 5, "heat": 4.0, "mod": 2});
    assert_eq!(statistics("measure=true", GLIDER), glider);
    assert_has(&statistics("measure=true", "3o!"), &json!({"volatility": 0.8, "mod": 1}));
    let on_a_torus = statistics("measure=true&rule=Life:T8,8", GLIDER);
    assert_has(&on_a_torus, &json!({"heat": 4.0, "volatility": 1.0, "mod": null}));
    for (query, pattern) in [("", GLIDER), ("measure=true", "o!"), ("measure=true", R_PENTOMINO)] {
        assert!(statistics(query, pattern).is_null(), "{pattern}");
    }
}

#[test]
fn growth_needs_four_periods_in_the_last_half_of_the_run() {
    let server = Server::start();
    // A block far down its lane keeps the gun from being proved.
    let blocked = GOSPER_GUN.replace('!', "99999992$100000014b2o$100000014b2o!");
    let gun = json!({"period": 30, "population": 5});
    for (query, pattern, growth) in [
        ("", &*blocked, gun.clone()),
        ("max_generations=1e6", &blocked, gun.clone()),
        ("max_generations=240", &blocked, gun),
        ("max_generations=238", &blocked, json!(null)),
        ("max_generations=1e7", &blocked, json!(null)),
        ("max_generations=900", R_PENTOMINO, json!(null)),
        ("max_generations=900&rule=Life:P999,999", GOSPER_GUN, json!(null)),
    ] {
        let reply = server.call(&format!("/analyze?output=none&{query}"), pattern).state();
        assert_has(&reply, &json!({"fate": "undecided", "growth": growth}));
    }
}
