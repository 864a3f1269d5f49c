//! Where a job's reply goes.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use flate2::{Compression, read};

use super::extension;
use super::failure::Failure;

pub struct Destination {
    path: PathBuf,
    is_gzip: bool,
    pub is_terminal: bool,
    target: Target,
}

enum Target {
    /// Standard output, a device or a pipe.
    Stream(Box<dyn Write + Send>),
    /// A file with no name, so that no way of stopping leaves one behind.
    Draft(File),
}

impl Destination {
    /// Fails before a long run if its result could not be saved.
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            exit_when_the_pipe_closes();
            let target = Target::Stream(Box::new(io::stdout()));
            let is_terminal = io::stdout().is_terminal();
            return Ok(Self {
                path: "standard output".into(),
                is_gzip: false,
                is_terminal,
                target,
            });
        };
        let is_gzip = extension::is_gzip(path);
        // `/dev/stdout` may lead to a plain file, which is not ours to replace.
        let is_stream = path.starts_with("/dev/fd")
            || path.parent() == Some(Path::new("/dev"))
            || path.exists() && !path.is_file();
        // Any other link stays, and its target is replaced.
        let path =
            fs::canonicalize(path).ok().filter(|_| !is_stream).unwrap_or_else(|| path.into());
        let cannot_write = |error| Failure::cannot("write", &path, error);
        if !is_stream {
            let draft = tempfile::tempfile_in(folder_of(&path)).map_err(cannot_write)?;
            return Ok(Self { path, is_gzip, is_terminal: false, target: Target::Draft(draft) });
        }
        let device = File::options().append(true).open(&path).map_err(cannot_write)?;
        let is_terminal = device.is_terminal();
        let target = if is_gzip {
            Target::Stream(Box::new(GzEncoder::new(device, Compression::default())))
        } else {
            Target::Stream(Box::new(device))
        };
        Ok(Self { path, is_gzip, is_terminal, target })
    }

    pub fn writer(&mut self) -> &mut (dyn Write + Send) {
        match &mut self.target {
            Target::Stream(stream) => stream,
            Target::Draft(draft) => draft,
        }
    }

    pub fn finish(self) -> Result<(), Failure> {
        let Target::Draft(draft) = &self.target else { return Ok(()) };
        self.replace_with(draft).map_err(|error| Failure::cannot("write", &self.path, error))
    }

    /// In one step, so that the file has either its old content or all of the new.
    fn replace_with(&self, mut draft: &File) -> io::Result<()> {
        let mut copy = tempfile::Builder::new()
            .make_in(folder_of(&self.path), |name| File::create_new(name))?;
        if let Ok(old) = fs::metadata(&self.path) {
            copy.as_file().set_permissions(old.permissions())?;
        }
        draft.rewind()?;
        match self.is_gzip {
            true => io::copy(&mut read::GzEncoder::new(draft, Compression::default()), &mut copy),
            false => io::copy(&mut draft, copy.as_file_mut()),
        }?;
        copy.persist(&self.path)?;
        Ok(())
    }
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
        // No pipe has this event, but macOS wakes only those who ask for one.
        let mut watched = [PollFd::new(&stdout, PollFlags::RDBAND)];
        if poll(&mut watched, None).is_ok()
            && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
        {
            std::process::exit(0);
        }
    });
}
