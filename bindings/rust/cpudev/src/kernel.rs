//! Compiled kernels, and the parameters that they declare.

use crate::handle::Handle;
use crate::info::{self, ask, Query};
use crate::{sys, AddressSpace, ParameterKind, Qualifiers, Result, Scalar};

/// A compiled function that runs work-groups. It can be launched on any device.
#[derive(Clone, Debug)]
pub struct Kernel {
    handle: Handle<sys::cpudev_kernel>,
    name: String,
    parameters: Vec<Parameter>,
    pub(crate) argument_size: u32,
    pub(crate) is_checked: bool,
}

/// One parameter of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its type, as the source spells it.
    pub type_name: String,
    /// How it is passed.
    pub kind: ParameterKind,
    /// Of its slot within the packed arguments.
    pub offset: u32,
    /// Of its slot.
    pub size: u32,
    /// Its type, or that of what it points to.
    pub scalar: Scalar,
    /// The scalars in a vector type; otherwise 1.
    pub lanes: u32,
    /// Its address space.
    pub address_space: AddressSpace,
    /// What qualifies a pointer.
    pub qualifiers: Qualifiers,
    /// The bytes in each element that it points to; zero if unknown, or if it is a value.
    pub element_size: u64,
}

impl Parameter {
    fn of(kernel: sys::cpudev_kernel, index: u32) -> Result<Self> {
        macro_rules! fact {
            ($type:ty, $query:ident) => {
                ask!($type, cpudev_kernel_get_parameter_info(kernel, index, sys::$query))?
            };
        }
        Ok(Self {
            name: fact!(String, CPUDEV_PARAMETER_INFO_NAME),
            type_name: fact!(String, CPUDEV_PARAMETER_INFO_TYPE_NAME),
            kind: fact!(ParameterKind, CPUDEV_PARAMETER_INFO_KIND),
            offset: fact!(u32, CPUDEV_PARAMETER_INFO_OFFSET),
            size: fact!(u32, CPUDEV_PARAMETER_INFO_SIZE),
            scalar: fact!(Scalar, CPUDEV_PARAMETER_INFO_SCALAR),
            lanes: fact!(u32, CPUDEV_PARAMETER_INFO_LANES),
            address_space: fact!(AddressSpace, CPUDEV_PARAMETER_INFO_ADDRESS_SPACE),
            qualifiers: fact!(Qualifiers, CPUDEV_PARAMETER_INFO_QUALIFIERS),
            element_size: fact!(u64, CPUDEV_PARAMETER_INFO_ELEMENT_SIZE),
        })
    }
}

impl Kernel {
    pub(crate) fn adopt(handle: Handle<sys::cpudev_kernel>) -> Result<Self> {
        let (name, parameters) = (String::new(), vec![]);
        let mut kernel = Self { handle, name, parameters, argument_size: 0, is_checked: false };
        kernel.is_checked = kernel.info::<info::kernel::Checks>()?.0 != 0;
        kernel.name = kernel.info::<info::kernel::Name>()?;
        kernel.argument_size = kernel.info::<info::kernel::ArgumentSize>()?;
        for index in 0..kernel.info::<info::kernel::NumParameters>()? {
            kernel.parameters.push(Parameter::of(kernel.as_raw(), index)?);
        }
        Ok(kernel)
    }

    /// Makes a kernel of a function in this program, such as the `name_kernel` of a C source file.
    ///
    /// # Safety
    /// The description's pointers are valid. All that they point to is copied, but for the code.
    pub unsafe fn from_desc(desc: &sys::cpudev_kernel_desc) -> Result<Self> {
        Self::adopt(Handle(get!(cpudev_kernel_create(desc, std::ptr::null_mut(), None))?))
    }

    /// Adds a reference to a kernel that C code made.
    pub fn from_raw(raw: sys::cpudev_kernel) -> Result<Self> {
        Self::adopt(Handle::share(raw)?)
    }

    /// Lends the handle, for use with the C API.
    #[inline]
    pub fn as_raw(&self) -> sys::cpudev_kernel {
        self.handle.0
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its parameters, in the order in which a launch gives arguments.
    #[inline]
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Answers one of the queries in [`info::kernel`].
    pub fn info<Q: Query<Self>>(&self) -> Result<Q::Answer> {
        ask!(Q::Decoder, cpudev_kernel_get_info(self.as_raw(), Q::ID))
    }
}
