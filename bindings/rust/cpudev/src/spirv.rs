//! SPIR-V modules, before [`Program::build_spirv`](crate::Program::build_spirv) builds them.

use crate::Result;

/// Checks that a module is whole, and of a kind that the device runs. This needs no compiler.
///
/// # Errors
/// `INVALID_BINARY` or `UNSUPPORTED_FORMAT`.
pub fn check(spirv: &[u8]) -> Result<()> {
    // SAFETY: the bytes outlive the call.
    unsafe { call!(cpudev_spirv_check(spirv.as_ptr().cast(), spirv.len())) }
}

/// Writes the specialization constant `id` into a module. `value` is as from `to_ne_bytes`, and a
/// boolean takes one byte.
///
/// # Errors
/// `NOT_FOUND`, `INVALID_SIZE` if the constant's type has another size, and those of [`check`].
pub fn set_constant(spirv: &mut [u8], id: u32, value: &[u8]) -> Result<()> {
    let (module, bytes) = (spirv.as_mut_ptr().cast(), value.as_ptr().cast());
    // SAFETY: both outlive the call, which keeps within their lengths.
    unsafe { call!(cpudev_spirv_set_constant(module, spirv.len(), id, bytes, value.len())) }
}
