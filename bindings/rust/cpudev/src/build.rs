//! Building OpenCL C at run time.

use crate::error::{c_string, count_of};
use crate::handle::{sized, Handle};
use crate::info::{ask, Query};
use crate::{sys, BuildFlags, Device, Result};
use std::os::raw::c_char;
use std::ptr::null;

/// What to build: a source, objects to link, or both.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuildRequest<'a> {
    /// OpenCL C.
    pub source: Option<&'a str>,
    /// OpenCL's build options.
    pub options: &'a str,
    /// Names and texts that `#include` finds before any file.
    pub headers: &'a [(&'a str, &'a str)],
    /// Outputs of [`Build::object`], or SPIR-V modules.
    pub objects: &'a [&'a [u8]],
}

fn input(name: *const c_char, bytes: &[u8]) -> sys::cpudev_build_input {
    sys::cpudev_build_input { name, data: bytes.as_ptr().cast(), size: bytes.len() }
}

/// The result of a build: its status, its log and its output.
///
/// A fault in the source or the options does not make the call fail, so that there is a log to
/// read.
#[derive(Clone, Debug)]
pub struct Build(Handle<sys::cpudev_build>);

impl Build {
    /// Builds a kernel library for the device, for [`Program::load_build`](crate::Program::load_build).
    ///
    /// # Errors
    /// `COMPILER_NOT_AVAILABLE`, with what to install.
    pub fn program(device: &Device, request: &BuildRequest) -> Result<Self> {
        Self::create(device, sys::CPUDEV_BUILD_PROGRAM, request)
    }

    /// Only checks a program. Once it is loaded, each kernel is compiled at its first launch.
    ///
    /// # Errors
    /// As for [`program`](Self::program).
    pub fn on_demand(device: &Device, request: &BuildRequest) -> Result<Self> {
        Self::create(device, sys::CPUDEV_BUILD_ON_DEMAND, request)
    }

    /// Builds an object, for any CPU, to be an input of later builds.
    ///
    /// # Errors
    /// As for [`program`](Self::program).
    pub fn object(device: &Device, request: &BuildRequest) -> Result<Self> {
        Self::create(device, sys::CPUDEV_BUILD_OBJECT, request)
    }

    /// Reads options exactly as a build would. This needs no compiler.
    ///
    /// # Errors
    /// `INVALID_BUILD_OPTIONS`.
    pub fn parse_options(options: &str) -> Result<BuildFlags> {
        let options = c_string("options", options)?;
        // SAFETY: the text outlives the call.
        unsafe { get!(cpudev_build_parse_options(options.as_ptr())) }.map(BuildFlags)
    }

    fn create(device: &Device, kind: u32, request: &BuildRequest) -> Result<Self> {
        let source = request.source.map(|text| c_string("source", text)).transpose()?;
        let options = c_string("options", request.options)?;
        let names = request.headers.iter().map(|(name, _)| c_string("header's name", name));
        let names = names.collect::<Result<Vec<_>>>()?;
        let headers: Vec<_> = (names.iter().zip(request.headers))
            .map(|(name, (_, text))| input(name.as_ptr(), text.as_bytes()))
            .collect();
        let objects: Vec<_> = request.objects.iter().map(|bytes| input(null(), bytes)).collect();
        let desc = sized!(cpudev_build_desc {
            kind,
            source: source.as_ref().map_or(null(), |text| text.as_ptr()),
            options: options.as_ptr(),
            headers: headers.as_ptr(),
            objects: objects.as_ptr(),
            header_count: count_of("headers", &headers)?,
            object_count: count_of("objects", &objects)?,
        });
        // SAFETY: all that `desc` points to outlives the call.
        unsafe { get!(cpudev_build_create(device.as_raw(), &desc)) }.map(Handle).map(Self)
    }

    /// Answers one of the queries in [`info::build`](crate::info::build).
    pub fn info<Q: Query<Self>>(&self) -> Result<Q::Answer> {
        ask!(Q::Decoder, cpudev_build_get_info(self.as_raw(), Q::ID))
    }

    /// Adds a reference to a build that C code made.
    pub fn from_raw(raw: sys::cpudev_build) -> Result<Self> {
        Handle::share(raw).map(Self)
    }

    /// Lends the handle, for use with the C API.
    pub fn as_raw(&self) -> sys::cpudev_build {
        self.0 .0
    }
}
