//! Ending a job on SIGINT and SIGTERM.

use std::io;
use std::sync::Arc;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Process 1 of a container ignores the signals that it has no handler for.
pub fn exit_on_signal() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        let always = Arc::new(true.into());
        // Any other process dies of the signal, which tells a shell to leave its loop.
        match std::process::id() {
            1 => flag::register_conditional_shutdown(signal, 128 + signal, always)?,
            _ => flag::register_conditional_default(signal, always)?,
        };
    }
    Ok(())
}
