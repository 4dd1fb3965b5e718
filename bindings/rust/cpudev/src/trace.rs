//! Traces. With `CPUDEV_TRACE=FILE` in the environment, the library records what ran where, and
//! writes it as Chrome trace JSON when the process exits.

use crate::{sys, Result};

/// Whether this process is being traced. Tracing starts in [`Platform::get`](crate::Platform::get).
pub fn is_enabled() -> bool {
    // SAFETY: a plain call.
    unsafe { sys::cpudev_trace_enabled() != 0 }
}

/// Writes the records held so far, which makes room for more. Without tracing it does nothing.
///
/// # Errors
/// `SYSTEM` if the file could not be written.
pub fn flush() -> Result<()> {
    // SAFETY: a plain call.
    unsafe { call!(cpudev_trace_flush()) }
}
