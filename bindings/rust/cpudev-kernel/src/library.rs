//! The table of kernels, and the entries in it.

use crate::parameter::Reader;
use crate::Call;
use cpudev_sys::*;
use std::any::Any;
use std::ffi::CString;
use std::fmt::Display;
use std::mem::size_of;
use std::panic::{catch_unwind, AssertUnwindSafe};

/// What a kernel needs beyond its arguments. Zero asks for nothing.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// The only group size that works.
    pub group_size: [u64; 3],
    /// The bytes that a group needs at [`Call::local_memory`].
    pub local_memory: u64,
    /// The bytes of stack that a call needs, if that is unusually many.
    pub stack: u64,
}

impl Needs {
    /// Nothing.
    pub const NONE: Self = Self { group_size: [0; 3], local_memory: 0, stack: 0 };
}

/// What a kernel returns: nothing, or a `Result` whose error fails the launch.
pub trait Outcome {
    /// The message of the failure, if it is one.
    fn failure(self) -> Option<String>;
}

impl Outcome for () {
    #[inline]
    fn failure(self) -> Option<String> {
        None
    }
}

impl<E: Display> Outcome for Result<(), E> {
    #[inline]
    fn failure(self) -> Option<String> {
        self.err().map(|error| error.to_string())
    }
}

/// Exports kernels, once in a `cdylib`, and stamps it with the target that it is compiled for.
///
/// Each line names a function in scope and repeats its parameters after the [`Call`]. A kernel that
/// returns an error or panics fails the launch with that message.
///
/// The target comes from the compiler's `target_feature`s, so `-C target-cpu=x86-64-v3` just works.
/// Start with `features = "+a+b";` to add those that the compiler does not report: AMX, any that
/// the code enables by attribute, and before Rust 1.89 those of AVX-512.
///
/// ```
/// use cpudev_kernel::{Call, Local, Needs};
///
/// fn check(_: Call, limit: u32) -> Result<(), String> {
///     if limit == 0 { Err("the limit is zero".into()) } else { Ok(()) }
/// }
/// # unsafe fn transpose(_: Call, _: *mut f32, _: Local<f32>) {}
///
/// cpudev_kernel::library! {
///     features = "+avx512f";
///     check(limit: u32);
///     transpose(matrix: *mut f32, tile: Local<f32>) = Needs { group_size: [8, 8, 1], ..Needs::NONE };
/// }
/// ```
#[macro_export]
macro_rules! library {
    (
        features = $features:literal;
        $($kernel:ident($($name:ident: $type:ty),* $(,)?) $(= $needs:expr)?;)+
    ) => {
        /// The table that libcpudev looks for.
        #[no_mangle]
        pub extern "C" fn cpudev_library_table() -> *const $crate::private::sys::cpudev_library {
            use $crate::private::{self as private, sys};
            $crate::stamp!($features);

            const TABLE: &sys::cpudev_library = &private::library(STAMP.target(), &[$({
                #[allow(unused_unsafe)]
                unsafe extern "C" fn cpudev_entry(
                    state: *const sys::cpudev_kernel_state,
                    first_group: u64,
                    end_group: u64,
                ) -> i32 {
                    // SAFETY: the library checks each launch against the records below, and
                    // the caller of a launch is responsible for what its kernel requires.
                    unsafe {
                        private::enter($crate::Call::from_raw(&*state, first_group, end_group), |r| {
                            $kernel(r.call $(, r.read::<$type>())*)
                        })
                    }
                }
                const KERNEL: &sys::cpudev_kernel_desc = &private::describe(
                    concat!(stringify!($kernel), "\0"),
                    Some(cpudev_entry),
                    &private::lay_out([$(private::record::<$type>(
                        concat!(stringify!($name), "\0"),
                        concat!(stringify!($type), "\0"),
                    )),*]),
                    [$($needs,)? $crate::Needs::NONE][0],
                );
                KERNEL
            }),+]);
            TABLE
        }
    };
    ($($kernel:ident($($parameters:tt)*) $(= $needs:expr)?;)+) => {
        $crate::library! { features = ""; $($kernel($($parameters)*) $(= $needs)?;)+ }
    };
}

/// The name ends in a NUL.
pub const fn describe(
    name: &'static str,
    entry: cpudev_kernel_fn,
    parameters: &'static [cpudev_parameter],
    needs: Needs,
) -> cpudev_kernel_desc {
    cpudev_kernel_desc {
        struct_size: size_of::<cpudev_kernel_desc>() as u32,
        parameter_count: parameters.len() as u32,
        name: name.as_ptr().cast(),
        entry,
        parameters: parameters.as_ptr(),
        attributes: std::ptr::null(),
        argument_size: 0,
        item_memory_size: 0,
        required_group_size: needs.group_size,
        local_memory_size: needs.local_memory,
        stack_size: needs.stack,
        flags: 0,
        vector_items: 0,
        sub_group_size: 0,
        required_sub_group_size: 0,
        required_sub_group_count: 0,
    }
}

/// The target ends in a NUL.
pub const fn library(
    target: &'static [u8],
    kernels: &'static [&'static cpudev_kernel_desc],
) -> cpudev_library {
    cpudev_library {
        struct_size: size_of::<cpudev_library>() as u32,
        format_version: CPUDEV_FORMAT_VERSION,
        kernel_count: kernels.len() as u32,
        reserved: 0,
        target: target.as_ptr().cast(),
        kernels: kernels.as_ptr().cast(),
        variables: std::ptr::null(),
    }
}

/// The message of a launch that a panic failed.
pub fn panic_text(payload: &(dyn Any + Send)) -> String {
    let owned = || payload.downcast_ref::<String>().map(String::as_str);
    let text = payload.downcast_ref::<&str>().copied().or_else(owned);
    format!("panicked: {}", text.unwrap_or("(no message)"))
}

/// A message as the C API takes it. A NUL would cut it short, so it is spelled out.
pub fn failure_text(message: &str) -> CString {
    CString::new(message.replace('\0', "\\0")).unwrap_or_default()
}

/// Runs a kernel's body, and turns its error or panic into the launch's failure.
#[inline]
pub fn enter<O: Outcome>(call: Call, body: impl FnOnce(&mut Reader) -> O) -> i32 {
    let run = AssertUnwindSafe(|| body(&mut Reader { call, offset: 0 }).failure());
    let message = match catch_unwind(run) {
        Ok(None) => return 0,
        Ok(Some(message)) => message,
        Err(payload) => {
            let message = panic_text(&*payload);
            // The payload's own destructor may panic.
            std::mem::forget(catch_unwind(AssertUnwindSafe(|| drop(payload))));
            message
        }
    };
    // SAFETY: the services are never null, and copy the message.
    unsafe { (*call.state.services).fail.map_or(1, |fail| fail(failure_text(&message).as_ptr())) }
}
