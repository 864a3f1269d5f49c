//! What the arguments ask for. Each option of an operation is a flag, made from its declaration.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::error::ContextKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use strum::{EnumMessage, IntoEnumIterator};

use super::extension;
use super::failure::{Failure, flag_name};
use super::invocation::Invocation;
use crate::api::{Declaration, Operation, Usage};
use crate::config::Config;

const EXAMPLES: &str = r#"Sizes and times take units, such as 64MiB and 500ms.

Examples:
  lifed --port 8080
  curl localhost:8080/next -d '{"board": [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]}'
  lifed simulate gun.rle --generations 1e9 -o out.mc

Without a command, lifed serves: the playground is at /, and the API's reference at /docs."#;

pub enum Action {
    Serve(Box<Config>),
    Healthcheck { host: String, port: u16 },
    ListPatterns,
    Run(Invocation),
}

pub fn parse() -> Result<Action, Failure> {
    let arguments = join_switches(std::env::args_os());
    let mut command = command();
    let mut serverless = Operation::iter().map(Operation::name).chain(["patterns"]);
    if serverless.any(|name| arguments.iter().any(|argument| argument == name)) {
        // A bad value in a variable that only the server reads must not stop a job.
        command = command.mut_args(|flag| if flag.is_global_set() { flag } else { flag.env(None) });
    }
    let matches = command.try_get_matches_from(arguments).map_err(from_clap)?;
    let config = Config::from_arg_matches(&matches).map_err(from_clap)?;
    let Some((name, own)) = matches.subcommand() else {
        return Ok(Action::Serve(Box::new(config)));
    };
    if name == "patterns" {
        refuse_server_flags(&matches, name)?;
        return Ok(Action::ListPatterns);
    }
    let Some(operation) = Operation::iter().find(|operation| operation.name() == name) else {
        let host = own.get_one("host").unwrap_or(&config.host).clone();
        let port = own.get_one("port").copied().map_or_else(|| config.port(), Ok);
        return Ok(Action::Healthcheck { host, port: port.map_err(Failure::Error)? });
    };
    refuse_server_flags(&matches, name)?;
    let given = options(operation).filter_map(|option| {
        Some((option.name.clone(), own.get_one::<String>(&option.name)?.clone()))
    });
    Ok(Action::Run(Invocation {
        operation,
        options: given.collect(),
        is_batch: operation.has_batches() && own.get_flag("batch"),
        source: own.get_one("file").cloned(),
        destination: own.get_one("out").cloned(),
        resources: config.resources,
    }))
}

fn command() -> Command {
    let healthcheck = Command::new("healthcheck")
        .about("Exit with 0 if the server on this machine's configured port answers")
        .arg(Arg::new("host").long("host").help("The server's address"))
        .arg(Arg::new("port").long("port").value_parser(value_parser!(u16)).help("Its port"));
    Config::augment_args(Command::new("lifed"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .version(env!("CARGO_PKG_VERSION"))
        .after_help(EXAMPLES)
        .max_term_width(100)
        .subcommands(Operation::iter().map(subcommand))
        .subcommand(Command::new("patterns").about("The patterns that have a name, as JSON"))
        .subcommand(healthcheck)
}

fn subcommand(operation: Operation) -> Command {
    let example = match operation {
        Operation::Next => "echo '[[0,1,0],[0,1,0],[0,1,0]]' | lifed next",
        Operation::Simulate => "lifed simulate gun.rle --generations 1e9 -o out.mc",
        Operation::Analyze => "lifed analyze --pattern 'b2o$2o$bo!' --output none",
        Operation::Frames => "lifed frames gun.rle --generations 300 --output none",
        Operation::Render => "lifed render gun.rle --generations 30 -o gun.gif",
    };
    let extensions = Vec::from_iter(extension::all_for(operation)).join(" .");
    let file = Arg::new("file")
        .value_name("FILE")
        .value_parser(value_parser!(PathBuf))
        .help("A JSON state or a pattern file, plain or gzipped [default: standard input]");
    let out = Arg::new("out").short('o').value_name("PATH").value_parser(value_parser!(PathBuf)).help(format!(
        "Write a file in place of standard output. Its extension chooses the format, and a further \
         .gz compresses it: .{extensions}"
    ));
    let batch = Arg::new("batch").long("batch").action(ArgAction::SetTrue).help(
        "Read one request from each line, and print one line for each. The flags apply to all",
    );
    Command::new(operation.name())
        .about(operation.get_documentation().unwrap_or_default())
        .args([file, out])
        .args(operation.has_batches().then_some(batch))
        .args(options(operation).map(flag))
        .after_help(format!("Example:\n  {example}"))
}

fn options(operation: Operation) -> impl Iterator<Item = &'static Declaration> {
    operation.fields().iter().filter(|field| field.is_option())
}

/// Its value stays text, for the operation to read as it reads any other option.
fn flag(option: &'static Declaration) -> Arg {
    let default = option.default().map(|default| format!(" [default: {default}]"));
    let description = option.description().trim_end_matches('.').replace('\n', " ");
    let help = description + &default.unwrap_or_default();
    let flag = Arg::new(&*option.name).long(flag_name(&option.name)).help(help);
    match (option.usage, &option.choices) {
        (Usage::Switch, _) => flag
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true")
            .value_name("true|false"),
        (_, choices) if choices.is_empty() => {
            flag.allow_hyphen_values(true).value_name(option.name.to_uppercase())
        }
        (_, choices) => flag
            .value_parser(PossibleValuesParser::new(choices))
            .ignore_case(true)
            .value_name(option.name.to_uppercase()),
    }
}

/// Turns `--census false` into `--census=false`, so that in `--raw gun.rle` the file is no value.
fn join_switches(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let is_switch = |argument: &OsString| {
        let mut switches =
            Operation::iter().flat_map(options).filter(|option| option.usage == Usage::Switch);
        switches.any(|switch| *argument == *format!("--{}", flag_name(&switch.name)))
    };
    let mut joined = Vec::new();
    for argument in arguments {
        let is_value =
            argument.eq_ignore_ascii_case("true") || argument.eq_ignore_ascii_case("false");
        match joined.last_mut() {
            Some(last) if is_value && is_switch(last) => last.extend(["=".into(), argument]),
            _ => joined.push(argument),
        }
    }
    joined
}

/// A job has no time limit and no port, so such a flag before its name must not pass unnoticed.
fn refuse_server_flags(matches: &ArgMatches, operation: &str) -> Result<(), Failure> {
    let command = Config::augment_args(Command::new("lifed"));
    let mut server_flags = command.get_arguments().filter(|flag| !flag.is_global_set());
    match server_flags
        .find(|flag| matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine))
    {
        Some(flag) => Err(Failure::Usage(format!(
            "--{} is a flag of the server, and not of lifed {operation}",
            flag.get_long().unwrap_or_default()
        ))),
        None => Ok(()),
    }
}

/// The cause without the usage, and with the variable if that is where a bad value came from.
fn from_clap(error: clap::Error) -> Failure {
    if !error.use_stderr() {
        error.exit();
    }
    let message = error.to_string();
    let cause = message.split("\nUsage:").flat_map(|cause| cause.split("\nFor more")).next();
    let words: Vec<_> = cause.unwrap_or_default().split_whitespace().skip(1).collect();
    let variable = || {
        let flag = error.get(ContextKind::InvalidArg)?.to_string();
        let name = flag.strip_prefix("--")?.split(' ').next()?.replace('-', "_").to_uppercase();
        let value = error.get(ContextKind::InvalidValue)?.to_string();
        (std::env::var(format!("LIFED_{name}")).ok()? == value).then(|| format!("LIFED_{name}: "))
    };
    Failure::Usage(variable().unwrap_or_default() + &words.join(" "))
}
