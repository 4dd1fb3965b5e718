//! Targets: what code needs of a CPU, such as `x86-64-v3` or `aarch64+sve2`.

use crate::error::{c_string, count_of};
use crate::info::ask;
use crate::{Device, Result};

/// The spelling of `target` that all targets with its meaning share.
///
/// # Errors
/// `UNSUPPORTED_TARGET` if its base or a feature is unknown.
pub fn canonical_name(target: &str) -> Result<String> {
    let target = c_string("target", target)?;
    ask!(String, cpudev_target_get_name(target.as_ptr()))
}

impl Device {
    /// The index of the most capable target that the device can run. Ties go to the first.
    ///
    /// # Errors
    /// `INVALID_BINARY` if none can run.
    pub fn select_binary(&self, targets: &[impl AsRef<str>]) -> Result<usize> {
        let owned = targets.iter().map(|target| c_string("target", target.as_ref()));
        let owned = owned.collect::<Result<Vec<_>>>()?;
        let pointers: Vec<_> = owned.iter().map(|target| target.as_ptr()).collect();
        let count = count_of("targets", &pointers)?;
        // SAFETY: the strings outlive the call.
        unsafe { get!(cpudev_select_binary(self.as_raw(), pointers.as_ptr(), count)) }
            .map(|index: u32| index as usize)
    }

    /// Succeeds if the device can run `target`.
    ///
    /// # Errors
    /// `UNSUPPORTED_TARGET`, with the features that are missing.
    pub fn check_target(&self, target: &str) -> Result<()> {
        let target = c_string("target", target)?;
        // SAFETY: the string outlives the call.
        unsafe { call!(cpudev_target_check(self.as_raw(), target.as_ptr())) }
    }

    /// Opts the whole process in to AMX, permanently. Until then no AMX target can run.
    ///
    /// # Errors
    /// `UNSUPPORTED_FEATURE` if the device has no AMX, and `SYSTEM` if Linux refused.
    pub fn enable_amx(&self) -> Result<()> {
        // SAFETY: a plain call.
        unsafe { call!(cpudev_device_enable_amx(self.as_raw())) }
    }
}
