//! The host CPU as a compute device: safe bindings to libcpudev.
//!
//! ```
//! use cpudev::{info, Device};
//!
//! let device = Device::cpu()?;
//! println!("{} threads", device.info::<info::MaxComputeUnits>()?);
//!
//! let x = vec![2.0_f32; 1 << 20];
//! let mut y = vec![1.0_f32; 1 << 20];
//! device.for_each_chunk((&mut y[..], &x[..]), 0, |_start, (y, x)| {
//!     for (y, x) in y.iter_mut().zip(x) {
//!         *y += 3.0 * x;
//!     }
//! })?;
//! assert!(y.iter().all(|&y| y == 7.0));
//! # Ok::<(), cpudev::Error>(())
//! ```
//!
//! # Ways to run work
//!
//! | The caller | The work may use | Start at |
//! |---|---|---|
//! | blocks, and takes part | anything borrowed | [`Device::for_each_chunk`] |
//! | goes on, until a scope ends | what outlives the scope | [`Queue::scope`] |
//! | goes on, or awaits an [`Event`] | what it owns | [`Queue`], [`Commands::for_each_chunk_owned`] |
//! | replays it many times | what it owns | [`Graph`] |
//!
//! Closures are safe. Compiled kernels come from a [`Program`]; loading and launching them is
//! `unsafe`, since nothing tells what they do with a pointer.
//!
//! # Errors and panics
//!
//! A failure is an [`Error`] with a [`Status`] and a message. A closure that panics fails its
//! command, and the panic resumes in the first thread to learn the result: the blocking caller, or
//! whoever waits for the event, the scope or the queue. Later waiters get an error with its text.

#![warn(missing_docs, missing_debug_implementations, clippy::undocumented_unsafe_blocks)]

#[macro_use]
mod error;

mod arguments;
mod blocking;
mod build;
pub mod check;
mod chunks;
#[macro_use]
mod commands;
#[cfg(doctest)]
mod compile_fail;
mod device;
mod event;
mod graph;
mod handle;
pub mod info;
mod job;
mod kernel;
mod launch;
mod memory;
mod panics;
mod pending;
mod platform;
mod program;
mod queue;
mod reduce;
mod scope;
pub mod spirv;
pub mod target;
pub mod trace;
mod transfer;
mod values;

pub use arguments::{Argument, Arguments, Local, Value};
pub use blocking::worker_index;
pub use build::{Build, BuildRequest};
pub use chunks::Chunks;
pub use commands::{Commands, Live, Recorded};
pub use cpudev_kernel::{Element, Group};
pub use cpudev_sys as sys;
pub use device::{Device, DeviceOptions, Partition};
pub use error::{Error, Result};
pub use event::{may_wait, Event, Times, UserEvent};
pub use graph::Graph;
pub use kernel::{Kernel, Parameter};
pub use launch::{Grid, Launch};
pub use memory::{prefetch, Buffer, MemoryOptions};
pub use pending::Pending;
pub use platform::{version, Platform, Version};
pub use program::{Binary, Program};
pub use queue::{Queue, QueueOptions};
pub use scope::Scope;
pub use transfer::{Pitch, Rect};
pub use values::*;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/guide/rust.md")]
mod manual {}
