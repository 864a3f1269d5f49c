//! Where a job's reply goes, and the format that a file's name asks for.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::failure::Failure;
use crate::api::Operation;

/// The options that each extension stands for.
const EXTENSIONS: [(&str, &[(&str, &str)]); 11] = [
    ("rle", &[("output", "rle"), ("raw", "true")]),
    ("mc", &[("output", "macrocell"), ("raw", "true")]),
    ("cells", &[("output", "plaintext"), ("raw", "true")]),
    ("lif", &[("output", "cells"), ("raw", "true")]),
    ("csv", &[("output", "board"), ("raw", "true")]),
    ("pbm", &[("output", "bits"), ("raw", "true")]),
    ("png", &[("format", "png")]),
    ("gif", &[("format", "gif")]),
    ("json", &[]),
    ("jsonl", &[]),
    ("ndjson", &[]),
];

/// The extensions that `operation` can write.
pub fn extensions(operation: Operation) -> impl Iterator<Item = &'static str> {
    let can_write = move |implied: &[(&str, &str)]| match implied {
        [] => operation != Operation::Render,
        _ => implied.iter().all(|(name, _)| operation.field(name).is_some()),
    };
    EXTENSIONS.into_iter().filter(move |entry| can_write(entry.1)).map(|entry| entry.0)
}

/// Adds the options that the extension of `path` stands for, except those that were given.
pub fn choose_format(
    path: &Path,
    operation: Operation,
    options: &mut Vec<(String, String)>,
) -> Result<(), Failure> {
    let Some(extension) = path.extension().map(|extension| extension.to_ascii_lowercase()) else {
        return Ok(());
    };
    let is_given = |name: &str| options.iter().any(|option| option.0 == name);
    match EXTENSIONS.iter().find(|entry| extension == entry.0) {
        Some((name, implied)) if extensions(operation).any(|own| own == *name) => {
            let missing = implied.iter().filter(|(name, _)| !is_given(name));
            let missing: Vec<_> =
                missing.map(|&(name, value)| (name.into(), value.into())).collect();
            options.extend(missing);
            Ok(())
        }
        None if ["output", "raw", "format"].into_iter().any(is_given) => Ok(()),
        _ => Err(Failure::Usage(format!(
            "{} cannot write {path:?}. End the name in one of .{}",
            operation.name(),
            Vec::from_iter(extensions(operation)).join(", .")
        ))),
    }
}

pub struct Destination {
    path: PathBuf,
    target: Target,
}

enum Target {
    /// Standard output, a device or a pipe.
    Stream(Box<dyn Write>),
    /// A file with no name, so that no way of stopping leaves one behind.
    Draft(File),
}

impl Destination {
    /// Fails before a long run if its result could not be saved.
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            exit_when_the_pipe_closes();
            return Ok(Self {
                path: "standard output".into(),
                target: Target::Stream(Box::new(io::stdout())),
            });
        };
        // `/dev/stdout` may lead to a plain file, which is not ours to replace.
        let is_stream = path.starts_with("/dev/fd")
            || path.parent() == Some(Path::new("/dev"))
            || path.exists() && !path.is_file();
        // Any other link stays, and its target is replaced.
        let path =
            fs::canonicalize(path).ok().filter(|_| !is_stream).unwrap_or_else(|| path.into());
        let target = if is_stream {
            File::options().append(true).open(&path).map(|device| Target::Stream(Box::new(device)))
        } else {
            tempfile::tempfile_in(folder_of(&path)).map(Target::Draft)
        };
        Ok(Self { target: target.map_err(|error| Failure::cannot("write", &path, error))?, path })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        let written = match &mut self.target {
            Target::Stream(stream) => stream.write_all(bytes).and_then(|()| stream.flush()),
            Target::Draft(draft) => draft.write_all(bytes),
        };
        written.map_err(|error| Failure::cannot("write", &self.path, error))
    }

    pub fn finish(self) -> Result<(), Failure> {
        let Target::Draft(draft) = self.target else { return Ok(()) };
        replace(&self.path, draft).map_err(|error| Failure::cannot("write", &self.path, error))
    }
}

/// In one step, so that `path` has either its old content or all of the new.
fn replace(path: &Path, mut draft: File) -> io::Result<()> {
    let mut copy =
        tempfile::Builder::new().make_in(folder_of(path), |name| File::create_new(name))?;
    if let Ok(old) = fs::metadata(path) {
        copy.as_file().set_permissions(old.permissions())?;
    }
    draft.rewind()?;
    io::copy(&mut draft, copy.as_file_mut())?;
    copy.persist(path)?;
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The next write would show it too, but that may be hours away.
fn exit_when_the_pipe_closes() {
    #[cfg(unix)]
    std::thread::spawn(|| {
        use rustix::event::{PollFd, PollFlags, poll};
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        if poll(&mut watched, None).is_ok()
            && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
        {
            std::process::exit(0);
        }
    });
}
