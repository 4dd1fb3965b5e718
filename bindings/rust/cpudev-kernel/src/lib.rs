//! Kernel libraries for libcpudev, written in Rust.
//!
//! A kernel library is a `cdylib` that any host can load, in any language. It does not link
//! libcpudev, and builds where that is not installed. A kernel is a function of a [`Call`] and of
//! its parameters; [`library!`] exports it.
//!
//! ```
//! use cpudev_kernel::Call;
//!
//! unsafe fn saxpy(call: Call, a: f32, x: *const f32, y: *mut f32) {
//!     for span in call.spans() {
//!         for i in span.items(0) {
//!             *y.add(i as usize) += a * *x.add(i as usize);
//!         }
//!     }
//! }
//!
//! cpudev_kernel::library! { saxpy(a: f32, x: *const f32, y: *mut f32); }
//! ```

#![warn(missing_docs)]

mod call;
mod library;
mod note;
mod parameter;

pub use call::{Call, Group};
pub use library::{Needs, Outcome};
pub use parameter::{Element, Local, Parameter};

/// What the macros and the crate `cpudev` expand to or share.
#[doc(hidden)]
pub mod private {
    pub use crate::library::{describe, enter, failure_text, library, panic_text};
    pub use crate::note::{padded_size, Feature, Note, BASE};
    pub use crate::parameter::{lay_out, record, Reader};
    pub use cpudev_sys as sys;
}
