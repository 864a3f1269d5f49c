//! The board scanner against serde_json: the same values, and the same refusals.

#![no_main]

#[path = "../../../tests/e2e/files/referee.rs"]
mod referee;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for body in [text.to_owned(), format!(r#"{{"board":{text}}}"#)] {
        let Some(expected) = referee::judge(&body) else { continue };
        match (lifed_fuzz::convert(body.as_bytes(), "board"), expected) {
            (Ok(reply), Ok(rows)) => {
                let reply: serde_json::Value = serde_json::from_slice(&reply).unwrap();
                assert_eq!(reply["board"], serde_json::json!(rows));
            }
            (Err(code), Err(name))
                if format!("{code:?}").eq_ignore_ascii_case(&name.replace('_', "")) => {}
            (Err(code), _) if lifed_fuzz::is_over_budget(code) => {}
            (found, expected) => panic!("{body} gives {found:?}, not {expected:?}"),
        }
    }
});
