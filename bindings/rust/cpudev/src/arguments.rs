//! Checking arguments against a kernel's parameters, and packing them into its slots.

use crate::{Buffer, Element, Error, Kernel, Parameter, ParameterKind};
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
/// | A struct | [`Value`] |
/// | `T *` | `&mut [T]`, `&mut Vec<T>`, `&mut Buffer<T>` or `*mut T` |
/// | `const T *` | Those, or the same with `&` or `*const` |
/// | Local memory | [`Local`] |
///
/// A pointer to vectors takes their scalars, or elements that hold whole vectors. OpenCL C's
/// `float3` has 16 bytes, so it takes `[f32; 4]` and refuses `[f32; 3]`.
///
/// A pointer to `void` or to a struct takes any type of element.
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

    /// The kernel would take each `T` for one of its vectors, and run past the last.
    #[inline]
    fn check_element_size<T: Element>(&self, given: &str) -> Result<()> {
        let (to, size) = (&self.kernel.parameters()[self.index], size_of::<T>());
        if to.lanes == 1 || to.kind != ParameterKind::POINTER || to.scalar != Scalar(T::SCALAR) {
            return Ok(());
        }
        let scalar = scalar_size(to.scalar);
        let vector = scalar * lanes_with_padding(to);
        if scalar == 0 || size == scalar || (size != 0 && size % vector == 0) {
            return Ok(());
        }
        Err(wrong_element_size(self.kernel, to, vector, given, size))
    }

    #[inline]
    fn value<T: Element>(&mut self, given: &str, value: T) -> Result<()> {
        self.put(given, value, |to| to.kind == ParameterKind::VALUE && holds::<T>(to))
    }

    #[inline]
    fn pointer<T: Element>(&mut self, given: &str, pointer: *mut T) -> Result<()> {
        self.check_element_size::<T>(given)?;
        self.put(given, pointer, |to| to.kind == ParameterKind::POINTER && holds::<T>(to))
    }

    #[inline]
    fn const_pointer<T: Element>(&mut self, given: &str, pointer: *const T) -> Result<()> {
        self.check_element_size::<T>(given)?;
        self.put(given, pointer, |to| {
            let only_reads = to.qualifiers.contains(Qualifiers::CONST)
                || to.address_space == crate::AddressSpace::CONSTANT;
            to.kind == ParameterKind::POINTER && only_reads && holds::<T>(to)
        })
    }
}

#[inline]
fn holds<T: Element>(parameter: &Parameter) -> bool {
    parameter.scalar == Scalar::OTHER || parameter.scalar == Scalar(T::SCALAR)
}

/// Zero unless it is a known scalar.
#[inline]
fn scalar_size(scalar: Scalar) -> usize {
    match scalar {
        Scalar::INT8 | Scalar::UINT8 | Scalar::BOOL => 1,
        Scalar::INT16 | Scalar::UINT16 | Scalar::FLOAT16 => 2,
        Scalar::INT32 | Scalar::UINT32 | Scalar::FLOAT32 => 4,
        Scalar::INT64 | Scalar::UINT64 | Scalar::FLOAT64 => 8,
        _ => 0,
    }
}

/// OpenCL C's vectors of three take the room of four. Rust's arrays do not, and its pointers end in
/// no star.
#[inline]
fn lanes_with_padding(pointer: &Parameter) -> usize {
    match pointer.lanes {
        3 if pointer.type_name.is_empty() || pointer.type_name.ends_with('*') => 4,
        lanes => lanes as usize,
    }
}

#[cold]
fn wrong_element_size(
    kernel: &Kernel,
    to: &Parameter,
    size: usize,
    given: &str,
    given_size: usize,
) -> Error {
    let (kernel, Parameter { name, type_name, .. }) = (kernel.name(), to);
    let message = format!(
        "kernel '{kernel}' takes `{type_name}` (elements of {size} bytes) for '{name}', \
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
    let size = kernel.argument_size as usize;
    let (mut on_stack, mut on_heap) = ([MaybeUninit::uninit(); 256], Vec::new());
    let bytes = on_stack.get_mut(..size).unwrap_or_else(|| {
        on_heap.resize(size, MaybeUninit::uninit());
        &mut on_heap
    });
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
    [T: Element] *mut T => pointer(|pointer| *pointer);
    [T: Element] &mut [T] => pointer(|items| items.as_mut_ptr());
    [T: Element] &mut Vec<T> => pointer(|items| items.as_mut_ptr());
    [T: Element] &mut Buffer<T> => pointer(|items| items.as_mut_ptr());
    [T: Element] *const T => const_pointer(|pointer| *pointer);
    [T: Element] &[T] => const_pointer(|items| items.as_ptr());
    [T: Element] &Vec<T> => const_pointer(|items| items.as_ptr());
    [T: Element] &Buffer<T> => const_pointer(|items| items.as_ptr());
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
