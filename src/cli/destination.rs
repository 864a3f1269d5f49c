//! Where a job's reply goes.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::extension;
use super::failure::Failure;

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
    if extension::is_gzip(path) {
        let mut encoder = GzEncoder::new(copy.as_file_mut(), Compression::default());
        io::copy(&mut draft, &mut encoder)?;
        encoder.finish()?;
    } else {
        io::copy(&mut draft, copy.as_file_mut())?;
    }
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
