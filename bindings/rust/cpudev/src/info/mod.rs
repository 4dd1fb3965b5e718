//! Typed queries. Each is a type that fixes what is asked, of what, and the type of the answer.
//!
//! Those at this level, and in [`gpu`], are for [`Device::info`](crate::Device::info).
//!
//! ```
//! use cpudev::{info, Device};
//!
//! let device = Device::cpu()?;
//! let name: String = device.info::<info::Name>()?;
//! for cache in device.info::<info::Caches>()? {
//!     println!("{name}: L{} has {} bytes", cache.level, cache.size);
//! }
//! # Ok::<(), cpudev::Error>(())
//! ```

use crate::Result;
use decode::Decode;
use std::ffi::c_void;

macro_rules! first_type {
    ($first:ty $(, $rest:ty)?) => {
        $first
    };
}

/// `as` names the decoder of an answer that is not its own.
macro_rules! queries {
    ($object:ty: $($(#[$doc:meta])* $name:ident = $id:ident: $answer:ty $(as $decoder:ty)?,)*) => {
        $(
            $(#[$doc])*
            #[doc = concat!("\n\nThe answer is a `", stringify!($answer), "`.")]
            #[derive(Debug)]
            pub enum $name {}

            impl crate::info::Query<$object> for $name {
                type Answer = $answer;
                type Decoder = first_type!($($decoder,)? $answer);
                const ID: u32 = crate::sys::$id;
            }
        )*

        #[cfg(test)]
        pub(crate) fn tags() -> Vec<crate::info::tests::Tag> {
            vec![$(crate::info::tests::Tag::of::<$object, $name>(stringify!($name))),*]
        }
    };
}

pub mod build;
pub(crate) mod decode;
mod device;
pub mod gpu;
pub mod kernel;
mod listing;
pub mod memory;
pub mod platform;
pub mod program;
#[cfg(test)]
mod tests;

pub use device::*;
pub use listing::{Dynamic, Listed};

/// A question about an `Object`.
pub trait Query<Object> {
    /// The type of the answer.
    type Answer;
    #[doc(hidden)]
    type Decoder: Decode<Self::Answer>;
    /// The query's number in the C API.
    const ID: u32;
}

/// What the queries in [`memory`] are about: the memory of a [`Buffer`](crate::Buffer).
#[derive(Debug)]
pub enum Allocation {}

/// A C query with its object bound. It takes `size`, `value` and `size_ret`.
pub(crate) trait Source: Fn(usize, *mut c_void, *mut usize) -> Result<()> {}

impl<F: Fn(usize, *mut c_void, *mut usize) -> Result<()>> Source for F {}

/// Asks a C function that follows the protocol of queries, and decodes its answer.
macro_rules! ask {
    ($decoder:ty, $function:ident($($argument:expr),*)) => {
        $crate::info::decode::read::<$decoder, _>(|size, value, size_ret| {
            // SAFETY: `read` passes a buffer of `size` bytes or none, and a place for a size.
            unsafe { call!($function($($argument,)* size, value, size_ret)) }
        })
    };
}

pub(crate) use ask;
