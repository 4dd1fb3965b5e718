//! From the bytes of an answer to a Rust value.

use super::Source;
use crate::{sys, Device, Error, Platform, Result, Status};
use std::ffi::c_void;
use std::mem::size_of;
use std::ptr::null_mut;

/// A value that one C value stands for. Any bytes are a valid `Raw`.
pub trait FromRaw: Sized {
    type Raw: Copy;
    fn from_raw(raw: Self::Raw) -> Result<Self>;
}

macro_rules! from_raw {
    ($($type:ty = |$raw:ident: $raw_type:ty| $value:expr;)*) => {$(
        impl FromRaw for $type {
            type Raw = $raw_type;

            fn from_raw($raw: $raw_type) -> Result<Self> {
                $value
            }
        }
    )*};
}

from_raw! {
    u8 = |raw: u8| Ok(raw);
    u32 = |raw: u32| Ok(raw);
    u64 = |raw: u64| Ok(raw);
    usize = |raw: usize| Ok(raw);
    *mut c_void = |raw: *mut c_void| Ok(raw);
    bool = |raw: sys::cpudev_bool| Ok(raw != 0);
    Option<usize> = |raw: u32| Ok((raw != sys::CPUDEV_NO_INDEX).then_some(raw as usize));
    Platform = |raw: sys::cpudev_platform| Ok(Platform(raw));
    Device = |raw: sys::cpudev_device| Device::from_raw(raw);
    Option<Device> = |raw: sys::cpudev_device| (raw.id != 0).then(|| Device::from_raw(raw)).transpose();
}

/// A way to make an answer of a list of C values.
pub trait Decode<Answer> {
    type Item: FromRaw;
    fn decode(items: Vec<Self::Item>) -> Result<Answer>;
}

impl<T: FromRaw> Decode<T> for T {
    type Item = T;

    fn decode(items: Vec<T>) -> Result<T> {
        <[T; 1]>::decode(items).map(|[item]| item)
    }
}

impl<T: FromRaw, const N: usize> Decode<[T; N]> for [T; N] {
    type Item = T;

    fn decode(items: Vec<T>) -> Result<Self> {
        items.try_into().map_err(|items: Vec<T>| {
            Error::new(
                Status::INVALID_SIZE,
                format!("the answer has {} values, not {N}", items.len()),
            )
        })
    }
}

impl<T: FromRaw> Decode<Vec<T>> for Vec<T> {
    type Item = T;

    fn decode(items: Vec<T>) -> Result<Self> {
        Ok(items)
    }
}

impl Decode<String> for String {
    type Item = u8;

    fn decode(bytes: Vec<u8>) -> Result<Self> {
        Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').into())
    }
}

/// Text that lists its pieces with a separator between.
#[derive(Debug)]
pub enum Separated<const SEPARATOR: char> {}

pub type Words = Separated<' '>;
pub type Names = Separated<';'>;

impl<const SEPARATOR: char> Decode<Vec<String>> for Separated<SEPARATOR> {
    type Item = u8;

    fn decode(bytes: Vec<u8>) -> Result<Vec<String>> {
        let text = String::decode(bytes)?;
        Ok(text.split(SEPARATOR).filter(|piece| !piece.is_empty()).map(String::from).collect())
    }
}

pub(crate) fn read<D: Decode<Answer>, Answer>(source: impl Source) -> Result<Answer> {
    let item_size = size_of::<<D::Item as FromRaw>::Raw>();
    let mut size = 0;
    source(0, null_mut(), &mut size)?;
    let mut raw = Vec::<<D::Item as FromRaw>::Raw>::with_capacity(size / item_size);
    if size != 0 {
        source(raw.capacity() * item_size, raw.as_mut_ptr().cast(), &mut size)?;
        // SAFETY: the library filled that much of the room, and any bytes are a valid `Raw`.
        unsafe { raw.set_len(size / item_size) };
    }
    D::decode(raw.into_iter().map(FromRaw::from_raw).collect::<Result<_>>()?)
}
