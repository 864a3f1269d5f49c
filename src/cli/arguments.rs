//! What the arguments ask for. Each option of an operation is a flag, made from its declaration.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::error::ContextKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use strum::{EnumMessage, IntoEnumIterator};

use super::extension;
use super::failure::{Failure, flag_name};
use super::invocation::{Invocation, Mode};
use crate::api::{Declaration, Operation, Usage};
use crate::config::{Config, values};

/// The end of `lifed --help`.
const EXAMPLES: &str = r#"Sizes and times take units, such as 64MiB and 500ms.

Examples:
  lifed --port 8080
  curl localhost:8080/next -d '{"board": [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]}'
  lifed simulate gun.rle --generations 1e9 -o out.mc

Without a command, lifed runs the server. The playground is at /, and the API reference is at /docs."#;

/// What the program has been asked to do.
pub enum Action {
    Serve(Box<Config>),
    Healthcheck { host: String, port: u16 },
    ListPatterns,
    Run(Invocation),
}

/// Reads this process's arguments and its `LIFED_*` variables.
pub fn parse() -> Result<Action, Failure> {
    let arguments = join_switches(std::env::args_os());
    let mut command = command();
    let mut serverless = Operation::iter().map(Operation::name).chain(["patterns"]);
    // A host may have the name of a command.
    let is_given = |name| arguments.windows(2).any(|pair| pair[0] != "--host" && pair[1] == name);
    if serverless.any(is_given) {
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
        let port = match own.get_one("port") {
            Some(&port) => port,
            None => config.port().map_err(Failure::Error)?,
        };
        return Ok(Action::Healthcheck { host, port });
    };
    refuse_server_flags(&matches, name)?;
    let mut given = Vec::new();
    for option in options(operation) {
        if let Some(value) = own.get_one::<String>(&option.name) {
            given.push((option.name.clone(), value.clone()));
        }
    }
    let sources: Vec<PathBuf> = own.get_many("file").unwrap_or_default().cloned().collect();
    Ok(Action::Run(Invocation {
        operation,
        options: given,
        mode: mode(operation, own, sources.len())?,
        sources,
        destination: own.get_one("out").cloned(),
        time_limit: own.get_one("time_limit").copied(),
        resources: config.resources,
    }))
}

/// How the input is divided into requests, given the `flags` of the operation and its number of files.
fn mode(operation: Operation, flags: &ArgMatches, file_count: usize) -> Result<Mode, Failure> {
    if !operation.has_batches() {
        return Ok(Mode::Single);
    }
    let names_its_files = file_count > 1 || flags.get_flag("with_filename");
    if !flags.get_flag("batch") {
        return Ok(if names_its_files { Mode::Files } else { Mode::Single });
    }
    if names_its_files {
        return Err(Failure::Usage(
            "--batch reads one FILE, and does not go with --with-filename. Without --batch, each \
             FILE is one request"
                .into(),
        ));
    }
    Ok(Mode::Batch)
}

/// The whole command line, as clap describes it.
fn command() -> Command {
    let healthcheck =
        Command::new("healthcheck")
            .about("Check that a running server is healthy. The exit status is 0 if it is")
            .arg(Arg::new("host").long("host").help(
                "The server's address [default: the address that the server would listen on]",
            ))
            .arg(
                Arg::new("port")
                    .long("port")
                    .value_parser(value_parser!(u16))
                    .help("The server's port [default: the port that the server would listen on]"),
            );
    Config::augment_args(Command::new("lifed"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .version(env!("CARGO_PKG_VERSION"))
        .after_help(EXAMPLES)
        .max_term_width(100)
        .subcommands(Operation::iter().map(subcommand))
        .subcommand(Command::new("patterns").about("The patterns that have a name, as JSON"))
        .subcommand(healthcheck)
}

/// The command for one operation, with its flags.
fn subcommand(operation: Operation) -> Command {
    let example = match operation {
        Operation::Next => "echo '[[0,1,0],[0,1,0],[0,1,0]]' | lifed next",
        Operation::Simulate => "lifed simulate gun.rle --generations 1e9 -o out.mc",
        Operation::Analyze => {
            "lifed analyze --pattern 'b2o$2o$bo!' --output none\n  lifed analyze *.rle --output none --time-limit 2s"
        }
        Operation::Frames => "lifed frames gun.rle --generations 300 --output none",
        Operation::Render => "lifed render gun.rle --generations 30 -o gun.gif",
        Operation::Census => "lifed census --soups 1e6 --prefix k_abc -o census.json",
    };
    let extensions = extension::all_for(operation).join(" .");
    let file = Arg::new("file").value_name("FILE").value_parser(value_parser!(PathBuf)).help(
        "The input, which is JSON or a pattern file, and may be gzipped [default: standard input]",
    );
    let out =
        Arg::new("out").short('o').value_name("PATH").value_parser(value_parser!(PathBuf)).help(
            format!(
                "Write the output to this file. Its extension chooses the format, and is one of \
         .{extensions} (add .gz to compress the file)"
            ),
        );
    let time_limit = Arg::new("time_limit")
        .long("time-limit")
        .value_name("TIME")
        .value_parser(values::timeout)
        .help("Fail if the job takes longer than this, such as 2s or 500ms [default: no limit]");
    let command = Command::new(operation.name())
        .about(operation.get_documentation().unwrap_or_default())
        .after_help(format!("Example:\n  {example}"));
    let command = if operation.has_batches() {
        command.args(arguments_for_many_requests(file, time_limit))
    } else if operation.takes_cells() {
        command.args([file, time_limit])
    } else {
        command.args([file.help("A JSON object of options, which the flags override"), time_limit])
    };
    command.arg(out).args(options(operation).map(|option| flag(option, operation)))
}

/// Extends an operation's `file` and `time_limit` to several files and to batches, and adds the
/// flags for those.
fn arguments_for_many_requests(file: Arg, time_limit: Arg) -> [Arg; 4] {
    let files = file.action(ArgAction::Append).help(
        "The input, which is JSON or a pattern file, and may be gzipped. Several files get a line \
         of JSON each, with the path as `file` [default: standard input]",
    );
    let with_filename = Arg::new("with_filename")
        .long("with-filename")
        .action(ArgAction::SetTrue)
        .help("Print a line with the path as `file`, even for only one file");
    let batch = Arg::new("batch").long("batch").action(ArgAction::SetTrue).help(
        "Read many requests, such as one on each line, and print an answer for each. The other \
         flags apply to every request",
    );
    let time_limit = time_limit.help(
        "Fail if the job takes longer than this, such as 2s or 500ms. Each file, and each request \
         of a batch, gets this long [default: no limit]",
    );
    [files, with_filename, batch, time_limit]
}

/// The fields of a request for `operation` that may be given as flags.
fn options(operation: Operation) -> impl Iterator<Item = &'static Declaration> {
    operation.fields().iter().filter(|field| field.is_option())
}

/// The flag for an option. Its value stays text, which the operation reads as it would read a
/// query.
fn flag(option: &'static Declaration, operation: Operation) -> Arg {
    let default = option.default().map(|default| format!(" [default: {default}]"));
    let description = option.description().trim_end_matches('.').replace('\n', " ");
    let help = description + &default.unwrap_or_default();
    let flag = Arg::new(&*option.name).long(flag_name(&option.name)).help(help);
    if option.usage == Usage::Switch {
        return flag
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true")
            .value_name("true|false");
    }
    let flag = flag.value_name(option.name.to_uppercase());
    if option.choices.is_empty() {
        flag.allow_hyphen_values(true)
    } else {
        let choices = option.choices.iter().map(|choice| {
            PossibleValue::new(choice.as_str()).hide(choice == "npy" && !operation.gives_arrays())
        });
        flag.value_parser(PossibleValuesParser::new(choices)).ignore_case(true)
    }
}

/// Turns `--census false` into `--census=false`. clap can then require the `=` after a switch, and
/// so does not take the file in `--raw gun.rle` for a value.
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

/// Refuses a flag of the server that comes before an operation, as in `lifed --port 80 next`. It
/// would otherwise be ignored without a word.
fn refuse_server_flags(matches: &ArgMatches, operation: &str) -> Result<(), Failure> {
    let command = Config::augment_args(Command::new("lifed"));
    for flag in command.get_arguments() {
        let source = matches.value_source(flag.get_id().as_str());
        if flag.is_global_set() || source != Some(ValueSource::CommandLine) {
            continue;
        }
        let name = flag.get_long().unwrap_or_default();
        return Err(Failure::Usage(if name == "time-limit" {
            format!("put --time-limit after the command, as in lifed {operation} --time-limit 2s")
        } else {
            format!("--{name} is a flag of the server, and not of lifed {operation}")
        }));
    }
    Ok(())
}

/// Turns clap's error into a failure of one line. For `--help` and `--version`, it prints and exits.
fn from_clap(error: clap::Error) -> Failure {
    if !error.use_stderr() {
        error.exit();
    }
    // The message is "error:" and the cause, perhaps followed by the usage and a pointer to --help.
    let message = error.to_string();
    let mut cause = message.as_str();
    for appendix in ["\nUsage:", "\nFor more"] {
        if let Some((before, _)) = cause.split_once(appendix) {
            cause = before;
        }
    }
    let words: Vec<_> = cause.split_whitespace().skip(1).collect();
    let cause = words.join(" ");
    match variable_at_fault(&error) {
        Some(variable) => Failure::Usage(format!("{variable}: {cause}")),
        None => Failure::Usage(cause),
    }
}

/// The name of the variable that holds the value which clap refused, if the value came from one.
fn variable_at_fault(error: &clap::Error) -> Option<String> {
    // clap gives the flag as in `--max-body <SIZE>`.
    let usage = error.get(ContextKind::InvalidArg)?.to_string();
    let flag = usage.strip_prefix("--")?.split(' ').next()?;
    let variable = format!("LIFED_{}", flag.replace('-', "_").to_uppercase());
    let refused_value = error.get(ContextKind::InvalidValue)?.to_string();
    if std::env::var(&variable).ok()? == refused_value { Some(variable) } else { None }
}
