//! Where a job's reply goes.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use flate2::{Compression, read};

use super::extension;
use super::failure::Failure;

/// The file, pipe or terminal that gets the output.
pub struct Destination {
    path: PathBuf,
    is_gzip: bool,
    pub is_terminal: bool,
    medium: Medium,
}

/// What the output is written to while the job runs.
enum Medium {
    /// Standard output, a device or a pipe.
    Stream(Box<dyn Write + Send>),
    /// A temporary file, which replaces the real one at the end. It has no name, so nothing is left
    /// behind however the job stops.
    Draft(File),
}

impl Destination {
    /// Opens `path`, or standard output if there is none or it is `-`. Call this before the job
    /// runs, so that a long run does not end in a result that cannot be saved.
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        match path {
            None => Ok(Self::standard_output()),
            Some(path) if path == Path::new("-") => Ok(Self::standard_output()),
            Some(path) if is_a_stream(path) => Self::open_stream(path),
            Some(path) => Self::open_draft(path),
        }
    }

    fn standard_output() -> Self {
        exit_when_the_pipe_closes();
        Self {
            path: "standard output".into(),
            is_gzip: false,
            is_terminal: io::stdout().is_terminal(),
            medium: Medium::Stream(Box::new(io::stdout())),
        }
    }

    fn open_stream(path: &Path) -> Result<Self, Failure> {
        let device = File::options().append(true).open(path);
        let device = device.map_err(|error| Failure::cannot_write(path, error))?;
        let is_gzip = extension::is_gzip(path);
        let is_terminal = device.is_terminal();
        let medium = if is_gzip {
            Medium::Stream(Box::new(GzEncoder::new(device, Compression::default())))
        } else {
            Medium::Stream(Box::new(device))
        };
        Ok(Self { path: path.into(), is_gzip, is_terminal, medium })
    }

    fn open_draft(path: &Path) -> Result<Self, Failure> {
        let is_gzip = extension::is_gzip(path);
        // If the path is a link, the link stays and the file that it leads to is replaced.
        // That file may not exist yet.
        let target = fs::read_link(path).map_or(path.into(), |link| folder_of(path).join(link));
        let path = fs::canonicalize(path).unwrap_or(target);
        let draft = tempfile::tempfile_in(folder_of(&path));
        let draft = draft.map_err(|error| Failure::cannot_write(&path, error))?;
        Ok(Self { path, is_gzip, is_terminal: false, medium: Medium::Draft(draft) })
    }

    pub fn writer(&mut self) -> &mut (dyn Write + Send) {
        match &mut self.medium {
            Medium::Stream(stream) => stream,
            Medium::Draft(draft) => draft,
        }
    }

    /// Puts the output in its file, once the job has succeeded.
    pub fn finish(self) -> Result<(), Failure> {
        let Medium::Draft(draft) = &self.medium else { return Ok(()) };
        self.replace_with(draft).map_err(|error| Failure::cannot_write(&self.path, error))
    }

    /// Replaces the file in one step, so that it has either its old content or all of the new.
    fn replace_with(&self, mut draft: &File) -> io::Result<()> {
        let mut copy = tempfile::Builder::new()
            .make_in(folder_of(&self.path), |name| File::create_new(name))?;
        if let Ok(old) = fs::metadata(&self.path) {
            copy.as_file().set_permissions(old.permissions())?;
        }
        draft.rewind()?;
        if self.is_gzip {
            io::copy(&mut read::GzEncoder::new(draft, Compression::default()), &mut copy)?;
        } else {
            io::copy(&mut draft, copy.as_file_mut())?;
        }
        copy.persist(&self.path)?;
        Ok(())
    }
}

/// Whether `path` is something to write into, and not a file to replace.
fn is_a_stream(path: &Path) -> bool {
    // `/dev/stdout` may lead to a plain file, which is not ours to replace.
    let is_device = path.starts_with("/dev/fd") || path.parent() == Some(Path::new("/dev"));
    is_device || (path.exists() && !path.is_file())
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// Starts a thread that ends the process when the reader of standard output leaves. The next write
/// would show that too, but it may be hours away.
fn exit_when_the_pipe_closes() {
    #[cfg(unix)]
    std::thread::spawn(|| {
        use rustix::event::{PollFd, PollFlags, poll};
        let stdout = io::stdout();
        // A pipe never has this event. But macOS reports a hang-up only if some event is asked for.
        let mut watched = [PollFd::new(&stdout, PollFlags::RDBAND)];
        if poll(&mut watched, None).is_ok()
            && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
        {
            std::process::exit(0);
        }
    });
}
