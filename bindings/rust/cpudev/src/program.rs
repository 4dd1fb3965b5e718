//! Kernel libraries.

use crate::error::{c_string, count_of};
use crate::handle::{sized, Handle};
use crate::info::{ask, Query};
use crate::{sys, Build, Device, Kernel, Result};
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

fn c_path(path: &Path) -> Result<CString> {
    c_string("path", path.as_os_str().as_bytes())
}

/// One build of a kernel library.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Binary<'a> {
    /// A shared object. No search path applies.
    File(&'a Path),
    /// A shared object's bytes, as from `include_bytes!`.
    Image(&'a [u8]),
}

/// The variants that `cpudev_build::Kernels::new(NAME)` compiled in the package's build script, as
/// an array of [`Binary`] for [`Program::load`].
#[macro_export]
macro_rules! include_kernels {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs")).map($crate::Binary::Image)
    };
}

impl Binary<'_> {
    /// The result points into the string that comes with it.
    fn to_raw(self) -> Result<(sys::cpudev_binary, Option<CString>)> {
        Ok(match self {
            Self::File(path) => {
                let path = c_path(path)?;
                (sized!(cpudev_binary { path: path.as_ptr() }), Some(path))
            }
            Self::Image(bytes) => {
                let image = bytes.as_ptr().cast();
                (sized!(cpudev_binary { image, image_size: bytes.len() }), None)
            }
        })
    }

    /// Its canonical target. It is checked but not loaded, and may be for another CPU.
    pub fn target(self) -> Result<String> {
        let (raw, _path) = self.to_raw()?;
        ask!(String, cpudev_binary_get_target(&raw))
    }
}

/// A loaded kernel library. Its code stays loaded until its kernels have gone too.
#[derive(Clone, Debug)]
pub struct Program(Handle<sys::cpudev_program>);

impl Program {
    /// Loads the most capable of the candidates that the device can run.
    ///
    /// # Safety
    /// The chosen library's initialisers and finalisers run, and its table is trusted.
    ///
    /// # Errors
    /// `NOT_FOUND` or `INVALID_BINARY` if a candidate is missing or damaged, or none of several can
    /// run. `UNSUPPORTED_TARGET` or `UNSUPPORTED_FORMAT` if the only one cannot.
    pub unsafe fn load(device: &Device, candidates: &[Binary]) -> Result<Self> {
        let owned = candidates.iter().map(|binary| binary.to_raw()).collect::<Result<Vec<_>>>()?;
        let raw: Vec<_> = owned.iter().map(|(raw, _)| *raw).collect();
        let count = count_of("candidates", &raw)?;
        get!(cpudev_program_load(device.as_raw(), raw.as_ptr(), count)).map(Handle).map(Self)
    }

    /// Loads one file.
    ///
    /// # Safety
    /// As for [`load`](Self::load).
    pub unsafe fn load_file(device: &Device, path: impl AsRef<Path>) -> Result<Self> {
        let path = c_path(path.as_ref())?;
        get!(cpudev_program_load_file(device.as_raw(), path.as_ptr())).map(Handle).map(Self)
    }

    /// Loads one image in memory, which is copied.
    ///
    /// # Safety
    /// As for [`load`](Self::load).
    pub unsafe fn load_memory(device: &Device, image: &[u8]) -> Result<Self> {
        get!(cpudev_program_load_memory(device.as_raw(), image.as_ptr().cast(), image.len()))
            .map(Handle)
            .map(Self)
    }

    /// Loads the best of the files `STEM.TARGET.so`.
    ///
    /// # Safety
    /// As for [`load`](Self::load).
    pub unsafe fn load_variants(device: &Device, stem: impl AsRef<Path>) -> Result<Self> {
        let stem = c_path(stem.as_ref())?;
        get!(cpudev_program_load_variants(device.as_raw(), stem.as_ptr())).map(Handle).map(Self)
    }

    /// Takes the best of some tables that are linked into this program.
    ///
    /// # Safety
    /// Each table is valid, and its code stays mapped while its kernels are in use.
    pub unsafe fn load_linked(
        device: &Device,
        tables: &[*const sys::cpudev_library],
    ) -> Result<Self> {
        let tables = [tables, &[std::ptr::null()]].concat();
        get!(cpudev_program_load_linked(device.as_raw(), tables.as_ptr())).map(Handle).map(Self)
    }

    /// Builds OpenCL C, with OpenCL's build options, and loads the result.
    ///
    /// # Safety
    /// As for [`load`](Self::load), of what the compiler or its cache gives.
    ///
    /// # Errors
    /// `BUILD_FAILED` or `INVALID_BUILD_OPTIONS`, with the beginning of the log; a [`Build`] has all
    /// of it. `COMPILER_NOT_AVAILABLE`.
    pub unsafe fn build(device: &Device, source: &str, options: &str) -> Result<Self> {
        let (source, options) = (c_string("source", source)?, c_string("options", options)?);
        get!(cpudev_program_build(device.as_raw(), source.as_ptr(), options.as_ptr()))
            .map(Handle)
            .map(Self)
    }

    /// Builds a SPIR-V module, and loads the result.
    ///
    /// # Safety
    /// As for [`build`](Self::build).
    ///
    /// # Errors
    /// Those of [`build`](Self::build), and of [`spirv::check`](crate::spirv::check).
    pub unsafe fn build_spirv(device: &Device, spirv: &[u8], options: &str) -> Result<Self> {
        let (bytes, options) = (spirv.as_ptr().cast(), c_string("options", options)?);
        get!(cpudev_program_build_spirv(device.as_raw(), bytes, spirv.len(), options.as_ptr()))
            .map(Handle)
            .map(Self)
    }

    /// Loads what a build made, or gives its failure.
    ///
    /// # Safety
    /// As for [`build`](Self::build).
    pub unsafe fn load_build(device: &Device, build: &Build) -> Result<Self> {
        get!(cpudev_program_load_build(device.as_raw(), build.as_raw())).map(Handle).map(Self)
    }

    /// The kernel called `name`.
    ///
    /// # Errors
    /// `NOT_FOUND`, with the names that there are.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let name = c_string("kernel name", name)?;
        // SAFETY: the string outlives the call.
        let raw = unsafe { get!(cpudev_program_get_kernel(self.as_raw(), name.as_ptr())) }?;
        Kernel::adopt(Handle(raw))
    }

    /// The bytes of the program-scope variable `name`, which last as long as the program or one of
    /// its kernels. Kernels write them, so they are given as a raw pointer.
    pub fn variable(&self, name: &str) -> Result<*mut [u8]> {
        let name = c_string("variable name", name)?;
        let mut address = std::ptr::null_mut();
        // SAFETY: the string and `address` outlive the call.
        let size = unsafe {
            get!(cpudev_program_get_variable(self.as_raw(), name.as_ptr(), &mut address))
        }?;
        Ok(std::ptr::slice_from_raw_parts_mut(address.cast(), size))
    }

    /// Answers one of the queries in [`info::program`](crate::info::program).
    pub fn info<Q: Query<Self>>(&self) -> Result<Q::Answer> {
        ask!(Q::Decoder, cpudev_program_get_info(self.as_raw(), Q::ID))
    }

    /// Adds a reference to a program that C code loaded.
    pub fn from_raw(raw: sys::cpudev_program) -> Result<Self> {
        Handle::share(raw).map(Self)
    }

    /// Lends the handle, for use with the C API.
    pub fn as_raw(&self) -> sys::cpudev_program {
        self.0 .0
    }
}
