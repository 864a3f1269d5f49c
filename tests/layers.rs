//! The source keeps to the layers that `src/lib.rs` lists.

use std::fs;
use std::path::{Path, PathBuf};

/// The Rust files of a top-level module, which is one file or a folder.
fn files_of(module: &str) -> Vec<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module);
    if !path.is_dir() {
        return vec![path.with_extension("rs")];
    }
    let mut files = Vec::new();
    let mut folders = vec![path];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension() == Some("rs".as_ref()) {
                files.push(path);
            }
        }
    }
    files
}

/// The top-level modules, by layer from the lowest. Those that only tests and benchmarks use come
/// after the layers in `lib.rs`, and are left out.
fn layers() -> Vec<Vec<&'static str>> {
    let (list, _) = include_str!("../src/lib.rs").split_once("pub use").unwrap();
    let mut layers = vec![Vec::new()];
    for line in list.lines() {
        if let Some(module) = line.strip_prefix("mod ") {
            layers.last_mut().unwrap().push(module.trim_end_matches(';'));
        } else if line.is_empty() {
            layers.push(Vec::new());
        }
    }
    layers
}

fn is_in_a_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The top-level modules that `code` names, as in `crate::a::b` or `crate::{a, b::{c, d}}`.
fn imports(code: &str) -> Vec<String> {
    let mut modules = Vec::new();
    for path in code.split("crate::").skip(1) {
        if !path.starts_with('{') {
            modules.push(first_name(path));
            continue;
        }
        let mut depth = 0;
        for (at, character) in path.char_indices() {
            match character {
                '{' => depth += 1,
                '}' => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                break;
            }
            if depth == 1 && matches!(character, '{' | ',') {
                modules.push(first_name(&path[at + 1..]));
            }
        }
    }
    modules
}

fn first_name(code: &str) -> String {
    code.trim_start().chars().take_while(|&character| is_in_a_name(character)).collect()
}

/// Fails if a file of `module` imports any of the `forbidden` modules.
fn assert_imports_none(module: &str, forbidden: &[&str]) {
    for file in files_of(module) {
        for import in imports(&fs::read_to_string(&file).unwrap()) {
            let is_allowed = import == module || !forbidden.contains(&import.as_str());
            assert!(is_allowed, "{} must not import {import}", file.display());
        }
    }
}

#[test]
fn imports_are_found_in_paths_and_in_lists() {
    let code = "use crate::a::{b, c};\nuse crate::{d::{e, f},\n g};\nlet h = crate::i::j(k, l);";
    assert_eq!(imports(code), ["a", "d", "g", "i"]);
}

#[test]
fn no_module_imports_from_a_higher_layer() {
    let layers = layers();
    assert_eq!(layers.concat().last(), Some(&"cli"));
    for (height, layer) in layers.iter().enumerate() {
        for module in layer {
            assert_imports_none(module, &layers[height + 1..].concat());
        }
    }
}

#[test]
fn engine_format_and_render_import_none_of_each_other() {
    let peers = ["engine", "format", "render"];
    for module in peers {
        assert_imports_none(module, &peers);
    }
}

#[test]
fn only_the_front_ends_know_of_axum_tokio_and_clap() {
    for module in layers().concat() {
        let forbidden: &[&str] = match module {
            "http" | "cli" => &[],
            "config" => &["axum", "tokio"],
            _ => &["axum", "tokio", "clap"],
        };
        for file in files_of(module) {
            let code = fs::read_to_string(&file).unwrap();
            // This also cuts a name such as `tokio_util` in two.
            for word in code.split(|character: char| !character.is_alphanumeric()) {
                assert!(!forbidden.contains(&word), "{} mentions {word}", file.display());
            }
        }
    }
}
