//! Ending a job on SIGINT and SIGTERM.

use std::io;
use std::sync::Arc;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Makes SIGINT and SIGTERM end the process. That needs a handler, since process 1 of a container
/// ignores the signals that it has none for.
pub fn exit_on_signal() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        let always = Arc::new(true.into());
        if std::process::id() == 1 {
            flag::register_conditional_shutdown(signal, 128 + signal, always)?;
        } else {
            // Dying of the signal itself tells a shell to leave its loop.
            flag::register_conditional_default(signal, always)?;
        }
    }
    Ok(())
}
