//! The types that a kernel can take, and where their slots lie.

use crate::Call;
use cpudev_sys::*;
use std::mem::size_of;

/// A type that a kernel takes by value or behind a pointer.
///
/// For a `#[repr(C)]` struct of your own, write `impl Element for Particle {}`.
pub trait Element: Copy {
    /// The `CPUDEV_SCALAR_` value against which arguments are checked.
    const SCALAR: u32 = CPUDEV_SCALAR_OTHER;
    /// The scalars in it, such as 4 in `[f32; 4]`.
    const LANES: u32 = 1;
}

macro_rules! scalars {
    ($($type:ty = $scalar:expr),*) => {$(
        impl Element for $type {
            const SCALAR: u32 = $scalar;
        }
    )*};
}

scalars! {
    i8 = CPUDEV_SCALAR_INT8, u8 = CPUDEV_SCALAR_UINT8,
    i16 = CPUDEV_SCALAR_INT16, u16 = CPUDEV_SCALAR_UINT16,
    i32 = CPUDEV_SCALAR_INT32, u32 = CPUDEV_SCALAR_UINT32,
    i64 = CPUDEV_SCALAR_INT64, u64 = CPUDEV_SCALAR_UINT64,
    isize = if isize::BITS == 64 { i64::SCALAR } else { i32::SCALAR },
    usize = if usize::BITS == 64 { u64::SCALAR } else { u32::SCALAR },
    f32 = CPUDEV_SCALAR_FLOAT32, f64 = CPUDEV_SCALAR_FLOAT64,
    bool = CPUDEV_SCALAR_BOOL
}

impl<T: Element, const N: usize> Element for [T; N] {
    const SCALAR: u32 = T::SCALAR;
    const LANES: u32 = T::LANES * N as u32;
}

/// A parameter that points to uninitialised local memory, whose size each launch gives.
#[derive(Clone, Copy, Debug)]
pub struct Local<T>(pub *mut T);

/// The type of a kernel's parameter: an [`Element`], a raw pointer to one, or a [`Local`].
pub trait Parameter: Sized {
    #[doc(hidden)]
    type Element: Element;
    #[doc(hidden)]
    const KIND: u32;
    #[doc(hidden)]
    const QUALIFIERS: u32 = 0;
    #[doc(hidden)]
    const SIZE: usize = size_of::<Self>();

    #[doc(hidden)]
    #[inline]
    unsafe fn read(slot: *const u8, _: Call) -> Self {
        slot.cast::<Self>().read_unaligned()
    }
}

impl<T: Element> Parameter for T {
    type Element = T;
    const KIND: u32 = CPUDEV_PARAMETER_VALUE;
}

impl<T: Element> Parameter for *const T {
    type Element = T;
    const KIND: u32 = CPUDEV_PARAMETER_POINTER;
    const QUALIFIERS: u32 = CPUDEV_QUALIFIER_CONST;
}

impl<T: Element> Parameter for *mut T {
    type Element = T;
    const KIND: u32 = CPUDEV_PARAMETER_POINTER;
}

impl<T: Element> Parameter for Local<T> {
    type Element = T;
    const KIND: u32 = CPUDEV_PARAMETER_LOCAL;
    const SIZE: usize = size_of::<u64>();

    #[inline]
    unsafe fn read(slot: *const u8, call: Call) -> Self {
        let offset = slot.cast::<u64>().read_unaligned() as usize;
        Self(call.state.local_memory.cast::<u8>().wrapping_add(offset).cast())
    }
}

/// Zero where the scalar type gives the size. The element of an array of structs is one struct.
const fn element_size<P: Parameter>() -> usize {
    let (size, lanes) = (size_of::<P::Element>(), P::Element::LANES as usize);
    match (P::KIND, P::Element::SCALAR, lanes) {
        (CPUDEV_PARAMETER_VALUE, _, _) | (_, _, 0) => 0,
        (_, CPUDEV_SCALAR_OTHER, _) => size / lanes,
        (_, _, 1) => 0,
        _ => size,
    }
}

/// Both names end in a NUL.
pub const fn record<P: Parameter>(name: &'static str, type_name: &'static str) -> cpudev_parameter {
    cpudev_parameter {
        struct_size: size_of::<cpudev_parameter>() as u32,
        kind: P::KIND,
        offset: 0,
        size: P::SIZE as u32,
        scalar: P::Element::SCALAR,
        lanes: P::Element::LANES,
        address_space: 0,
        qualifiers: P::QUALIFIERS,
        name: name.as_ptr().cast(),
        type_name: type_name.as_ptr().cast(),
        element_size: element_size::<P>() as u64,
    }
}

/// Each slot starts on a multiple of eight bytes.
const fn stride(size: usize) -> usize {
    (size + 7) & !7
}

/// Gives each parameter the slot after that of the one before.
pub const fn lay_out<const N: usize>(mut records: [cpudev_parameter; N]) -> [cpudev_parameter; N] {
    let mut index = 1;
    while index < N {
        let previous = records[index - 1];
        records[index].offset = previous.offset + stride(previous.size as usize) as u32;
        index += 1;
    }
    records
}

/// Reads arguments in the order, and from the slots, of [`lay_out`].
pub struct Reader<'a> {
    /// Whose arguments they are.
    pub call: Call<'a>,
    /// Of the next slot.
    pub offset: usize,
}

impl Reader<'_> {
    /// # Safety
    /// The kernel declared its next parameter as a `P`.
    #[inline]
    pub unsafe fn read<P: Parameter>(&mut self) -> P {
        let slot = self.call.state.arguments.cast::<u8>().add(self.offset);
        self.offset += stride(P::SIZE);
        P::read(slot, self.call)
    }
}
