//! Finding the `LIFED_*` variables that set nothing, which are most likely misspelt.

use clap::{Args, Command};

use super::flags::{Config, PORT_VARIABLE};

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

/// For a Service named `x`, Kubernetes sets `X_SERVICE_HOST`, and others that begin with
/// `X_SERVICE_PORT` or `X_PORT`.
fn is_from_kubernetes(name: &str, all: &[String]) -> bool {
    let services = all.iter().filter_map(|other| other.strip_suffix("_SERVICE_HOST"));
    services.filter_map(|service| name.strip_prefix(service)).any(|rest| {
        rest == "_SERVICE_HOST" || rest.starts_with("_SERVICE_PORT") || rest.starts_with("_PORT")
    })
}
