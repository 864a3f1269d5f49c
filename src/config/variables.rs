//! Finding the `LIFED_*` variables that set nothing, which are most likely misspelt.

use clap::{Args, Command};

use super::flags::{Config, PORT_VARIABLE};

/// The names of the `LIFED_*` variables that are set, but belong to no flag.
pub fn unknown() -> Vec<String> {
    let names = std::env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned());
    let names: Vec<_> = names.filter(|name| name.starts_with("LIFED_")).collect();
    let flags = Config::augment_args(Command::new("lifed"));
    let is_setting = |name: &str| {
        name == PORT_VARIABLE
            || flags.get_arguments().any(|flag| flag.get_env() == Some(name.as_ref()))
    };
    let is_unknown = |name: &&String| !is_setting(name) && !is_from_kubernetes(name, &names);
    names.iter().filter(is_unknown).cloned().collect()
}

/// Whether Kubernetes set the variable `name`, judging by `all` the names that are set. For a
/// Service named `x`, it sets `X_SERVICE_HOST`, and others that begin with `X_SERVICE_PORT` or
/// `X_PORT`.
fn is_from_kubernetes(name: &str, all: &[String]) -> bool {
    for other in all {
        if let Some(service) = other.strip_suffix("_SERVICE_HOST")
            && let Some(rest) = name.strip_prefix(service)
            && (rest == "_SERVICE_HOST"
                || rest.starts_with("_SERVICE_PORT")
                || rest.starts_with("_PORT"))
        {
            return true;
        }
    }
    false
}
