//! Checking arguments against a kernel's parameters, and packing them into its slots.

use crate::{sys, Buffer, Element, Error, Kernel, Parameter, ParameterKind};
use crate::{Qualifiers, Result, Scalar, Status};
use std::any::type_name;
use std::mem::{size_of, MaybeUninit};

/// Passes any [`Element`], such as a `#[repr(C)]` struct, by value.
#[derive(Clone, Copy, Debug)]
pub struct Value<T>(pub T);

/// Gives each group this many bytes of local memory for one parameter.
#[derive(Clone, Copy, Debug)]
pub struct Local(pub usize);

/// One argument of a launch.
///
/// | Parameter | Argument |
/// |---|---|
/// | A number or a vector | The same type, such as `f32` or `[f32; 4]` |
/// | A `half` | Its bits, as a `u16`; likewise in vectors and behind pointers |
/// | A struct | [`Value`] |
/// | `T *` | `&mut [T]`, `&mut Vec<T>`, `&mut Buffer<T>` or `*mut T` |
/// | `const T *` | Those, or the same with `&` or `*const` |
/// | Local memory | [`Local`] |
///
/// A pointer to vectors takes their scalars, or elements that hold whole vectors. OpenCL C's
/// `float3` has 16 bytes, so it takes `[f32; 4]` and refuses `[f32; 3]`.
///
/// A pointer to a struct takes elements that hold whole structs, any scalars, arrays of scalars that
/// divide the struct, or one larger object. A pointer to `void`, or to a struct whose
/// [size](Parameter::element_size) is unknown, takes any type of element.
///
/// A [checked](crate::check) kernel must keep within each slice.
pub trait Argument: Pack {}

impl<T: Pack> Argument for T {}

/// The arguments of a launch: a tuple of up to 24 [`Argument`]s or, where their number is known
/// only at run time, a `Vec<Box<dyn Argument>>`.
pub trait Arguments: PackAll {}

impl<T: PackAll> Arguments for T {}

pub trait Pack {
    fn pack(&mut self, packer: &mut Packer) -> Result<()>;
}

pub trait PackAll {
    fn count(&self) -> usize;
    fn pack_all(&mut self, packer: &mut Packer) -> Result<()>;
}

/// The packed arguments of a checked kernel are followed by an extent for each parameter.
const EXTENT_SIZE: usize = size_of::<sys::cpudev_extent>();

/// Fills a kernel's slots in order.
#[derive(Debug)]
pub struct Packer<'a> {
    kernel: &'a Kernel,
    index: usize,
    bytes: &'a mut [MaybeUninit<u8>],
}

impl Packer<'_> {
    #[inline]
    fn put<T: Copy>(
        &mut self,
        given: &str,
        value: T,
        fits: impl Fn(&Parameter) -> bool,
    ) -> Result<()> {
        let parameter = &self.kernel.parameters()[self.index];
        if !fits(parameter) || parameter.size as usize != size_of::<T>() {
            return Err(mismatch(self.kernel, self.index, given, size_of::<T>()));
        }
        let slot = &mut self.bytes[parameter.offset as usize..][..size_of::<T>()];
        // SAFETY: the slot has the value's size.
        unsafe { slot.as_mut_ptr().cast::<T>().write_unaligned(value) };
        self.index += 1;
        Ok(())
    }

    /// `count` is `None` for a raw pointer.
    #[inline]
    fn address<T: Element>(
        &mut self,
        given: &str,
        (pointer, count): (*const T, Option<usize>),
        is_allowed: impl Fn(&Parameter) -> bool,
    ) -> Result<()> {
        let to = &self.kernel.parameters()[self.index];
        self.put(given, pointer, |to| {
            to.kind == ParameterKind::POINTER && is_allowed(to) && holds::<T>(to)
        })?;
        if lines_up::<T>(to, count) {
            if let (true, Some(count)) = (self.kernel.is_checked, count) {
                self.give_extent(pointer.cast(), count * size_of::<T>());
            }
            return Ok(());
        }
        Err(wrong_element_size(self.kernel, to, given, size_of::<T>()))
    }

    /// For the argument that was put last.
    #[cold]
    fn give_extent(&mut self, start: *const std::ffi::c_void, size: usize) {
        let offset = self.kernel.argument_size as usize + (self.index - 1) * EXTENT_SIZE;
        let place = self.bytes[offset..][..EXTENT_SIZE].as_mut_ptr().cast::<sys::cpudev_extent>();
        // SAFETY: the place has the size of an extent.
        unsafe { place.write_unaligned(sys::cpudev_extent { start, size, flags: 0, reserved: 0 }) };
    }

    #[inline]
    fn value<T: Element>(&mut self, given: &str, value: T) -> Result<()> {
        self.put(given, value, |to| to.kind == ParameterKind::VALUE && holds::<T>(to))
    }

    #[inline]
    fn pointer<T: Element>(&mut self, given: &str, items: (*mut T, Option<usize>)) -> Result<()> {
        self.address(given, (items.0 as *const T, items.1), |_| true)
    }

    #[inline]
    fn const_pointer<T: Element>(
        &mut self,
        given: &str,
        items: (*const T, Option<usize>),
    ) -> Result<()> {
        self.address(given, items, |to| {
            to.qualifiers.contains(Qualifiers::CONST)
                || to.address_space == crate::AddressSpace::CONSTANT
        })
    }
}

#[inline]
fn holds<T: Element>(parameter: &Parameter) -> bool {
    let given = Scalar(T::SCALAR);
    parameter.scalar == Scalar::OTHER
        || parameter.scalar == given
        || (parameter.scalar == Scalar::FLOAT16 && given == Scalar::UINT16)
}

/// Whether the size of `T` suits the kernel's elements. The kernel would otherwise overrun the
/// slice or misread it.
#[inline]
fn lines_up<T: Element>(to: &Parameter, count: Option<usize>) -> bool {
    let (size, wanted) = (size_of::<T>() as u64, to.element_size);
    let is_flat = T::SCALAR != Scalar::OTHER.0;
    if size == wanted || wanted == 0 || (is_flat && T::LANES == 1) {
        return true;
    }
    // A struct may be stored as scalars, or be the start of one larger object.
    let suits_a_struct =
        || (is_flat && wanted % size == 0) || (count.unwrap_or(1) <= 1 && size > wanted);
    size != 0 && (size % wanted == 0 || (to.scalar == Scalar::OTHER && suits_a_struct()))
}

#[cold]
fn wrong_element_size(kernel: &Kernel, to: &Parameter, given: &str, given_size: usize) -> Error {
    let (kernel, Parameter { name, type_name, element_size, .. }) = (kernel.name(), to);
    let message = format!(
        "kernel '{kernel}' takes `{type_name}` (elements of {element_size} bytes) for '{name}', \
         and was given `{given}` (elements of {given_size} bytes)"
    );
    Error::new(Status::INVALID_ARGUMENTS, message)
}

#[cold]
fn mismatch(kernel: &Kernel, index: usize, given: &str, given_size: usize) -> Error {
    let Parameter { name, type_name, kind, size, .. } = &kernel.parameters()[index];
    let (wanted, given) = match *kind {
        ParameterKind::VALUE if *size as usize != given_size => {
            (format!("`{type_name}` ({size} bytes)"), format!("`{given}` ({given_size} bytes)"))
        }
        ParameterKind::LOCAL => ("an amount of `Local` memory".into(), format!("`{given}`")),
        _ => (format!("`{type_name}`"), format!("`{given}`")),
    };
    let kernel = kernel.name();
    let message = format!("kernel '{kernel}' takes {wanted} for '{name}', and was given {given}");
    Error::new(Status::INVALID_ARGUMENTS, message)
}

#[cold]
fn wrong_count(kernel: &Kernel, given: usize) -> Error {
    let names: Vec<_> = kernel.parameters().iter().map(|parameter| &*parameter.name).collect();
    let (kernel, count, names) = (kernel.name(), names.len(), names.join(", "));
    let message =
        format!("kernel '{kernel}' takes {count} arguments ({names}), and was given {given}");
    Error::new(Status::INVALID_ARGUMENTS, message)
}

/// Lends the packed arguments to `launch`.
#[inline]
pub(crate) fn with_packed<R>(
    kernel: &Kernel,
    arguments: &mut impl Arguments,
    launch: impl FnOnce(&[MaybeUninit<u8>]) -> Result<R>,
) -> Result<R> {
    if arguments.count() != kernel.parameters().len() {
        return Err(wrong_count(kernel, arguments.count()));
    }
    let extents = if kernel.is_checked { kernel.parameters().len() * EXTENT_SIZE } else { 0 };
    let size = kernel.argument_size as usize + extents;
    let (mut on_stack, mut on_heap) = ([MaybeUninit::uninit(); 256], Vec::new());
    let bytes = on_stack.get_mut(..size).unwrap_or_else(|| {
        on_heap.resize(size, MaybeUninit::uninit());
        &mut on_heap
    });
    if kernel.is_checked {
        bytes.fill(MaybeUninit::new(0));
    }
    arguments.pack_all(&mut Packer { kernel, index: 0, bytes })?;
    launch(bytes)
}

macro_rules! pack {
    ($([$($generics:tt)*] $type:ty => $method:ident(|$argument:ident| $value:expr);)*) => {$(
        impl<$($generics)*> Pack for $type {
            #[inline]
            fn pack(&mut self, packer: &mut Packer) -> Result<()> {
                let $argument = self;
                packer.$method(type_name::<Self>(), $value)
            }
        }
    )*};
    ($($number:ty)*) => {
        pack! { $([] $number => value(|number| *number);)* }
    };
}

pack!(i8 u8 i16 u16 i32 u32 i64 u64 isize usize f32 f64 bool);

pack! {
    [T: Element, const N: usize] [T; N] => value(|vector| *vector);
    [T: Element] Value<T> => value(|value| value.0);
    [T: Element] *mut T => pointer(|pointer| (*pointer, None));
    [T: Element] &mut [T] => pointer(|items| (items.as_mut_ptr(), Some(items.len())));
    [T: Element] &mut Vec<T> => pointer(|items| (items.as_mut_ptr(), Some(items.len())));
    [T: Element] &mut Buffer<T> => pointer(|items| (items.as_mut_ptr(), Some(items.len())));
    [T: Element] *const T => const_pointer(|pointer| (*pointer, None));
    [T: Element] &[T] => const_pointer(|items| (items.as_ptr(), Some(items.len())));
    [T: Element] &Vec<T> => const_pointer(|items| (items.as_ptr(), Some(items.len())));
    [T: Element] &Buffer<T> => const_pointer(|items| (items.as_ptr(), Some(items.len())));
}

impl Pack for Local {
    #[inline]
    fn pack(&mut self, packer: &mut Packer) -> Result<()> {
        packer.put("Local", self.0 as u64, |to| to.kind == ParameterKind::LOCAL)
    }
}

impl PackAll for Vec<Box<dyn Argument + '_>> {
    fn count(&self) -> usize {
        self.len()
    }

    fn pack_all(&mut self, packer: &mut Packer) -> Result<()> {
        self.iter_mut().try_for_each(|argument| argument.pack(packer))
    }
}

macro_rules! tuples {
    (@one $($type:ident)*) => {
        impl<$($type: Argument),*> PackAll for ($($type,)*) {
            #[inline]
            fn count(&self) -> usize {
                <[&str]>::len(&[$(stringify!($type)),*])
            }

            #[inline]
            #[allow(non_snake_case, unused_variables)]
            fn pack_all(&mut self, packer: &mut Packer) -> Result<()> {
                let ($($type,)*) = self;
                $($type.pack(packer)?;)*
                Ok(())
            }
        }
    };
    () => {
        tuples!(@one);
    };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X);
