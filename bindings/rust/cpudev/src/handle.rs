//! Counted references to the library's objects.
//!
//! The library checks every handle, so a call that takes only handles, numbers and references is
//! always safe to make. The `SAFETY` comments of this crate call that a plain call.

use crate::{sys, Result};

pub(crate) trait Counted: Copy {
    fn retain(self) -> Result<()>;
    fn release(self);
}

macro_rules! counted {
    ($($type:ident: $retain:ident, $release:ident;)*) => {$(
        impl Counted for sys::$type {
            #[inline]
            fn retain(self) -> Result<()> {
                // SAFETY: a plain call.
                unsafe { call!($retain(self)) }
            }

            #[inline]
            fn release(self) {
                // SAFETY: a plain call.
                unsafe { sys::$release(self) };
            }
        }
    )*};
}

counted! {
    cpudev_build: cpudev_build_retain, cpudev_build_release;
    cpudev_device: cpudev_device_retain, cpudev_device_release;
    cpudev_event: cpudev_event_retain, cpudev_event_release;
    cpudev_graph: cpudev_graph_retain, cpudev_graph_release;
    cpudev_kernel: cpudev_kernel_retain, cpudev_kernel_release;
    cpudev_program: cpudev_program_retain, cpudev_program_release;
    cpudev_queue: cpudev_queue_retain, cpudev_queue_release;
}

/// Owns one reference.
#[derive(Debug)]
pub(crate) struct Handle<H: Counted>(pub H);

impl<H: Counted> Handle<H> {
    pub fn share(raw: H) -> Result<Self> {
        raw.retain().map(|()| Self(raw))
    }
}

impl<H: Counted> Clone for Handle<H> {
    fn clone(&self) -> Self {
        Self::share(self.0).expect("cannot add a reference to a live object")
    }
}

impl<H: Counted> Drop for Handle<H> {
    fn drop(&mut self) {
        self.0.release();
    }
}

/// A struct of the C API with its size set, the given fields, and zero in the rest.
macro_rules! sized {
    ($type:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        #[allow(clippy::needless_update)]
        let value = $crate::sys::$type {
            struct_size: std::mem::size_of::<$crate::sys::$type>() as u32,
            $($field $(: $value)?,)*
            ..Default::default()
        };
        value
    }};
}

pub(crate) use sized;
