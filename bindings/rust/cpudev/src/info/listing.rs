//! The library's own list of queries, which may be longer than this crate's.

use crate::error::copy_text;
use crate::{sys, QueryFlags, Result, Unit};
use std::marker::PhantomData;

/// A query about an `Object`, as the library in use lists it.
#[derive(Debug)]
pub struct Listed<Object> {
    /// Its name, such as `MAX_COMPUTE_UNITS`.
    pub name: String,
    /// The type of its answer, or of that answer's elements, as C spells it.
    pub type_name: String,
    /// Its traits.
    pub flags: QueryFlags,
    id: u32,
    value_type: &'static sys::cpudev_value_type,
    object: PhantomData<Object>,
}

// SAFETY: the library's descriptions of types never change.
unsafe impl<Object> Send for Listed<Object> {}
// SAFETY: as above.
unsafe impl<Object> Sync for Listed<Object> {}

/// The answer to a [`Listed`] query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dynamic {
    /// A truth value.
    Bool(bool),
    /// A number, and what it counts.
    Number(u64, Unit),
    /// A string, or the name of an enumerator.
    Text(String),
    /// The names of the flags that are set.
    Flags(Vec<String>),
    /// The id of an object.
    Handle(u64),
    /// The names and values of a struct's fields.
    Record(Vec<(String, Dynamic)>),
    /// A list of values.
    List(Vec<Dynamic>),
    /// A value of a kind that this crate does not know.
    Bytes(Vec<u8>),
}

/// # Safety
/// The library lent the array. A null one is empty.
unsafe fn lent<T>(first: *const T, count: u32) -> &'static [T] {
    first.as_ref().map_or(&[], |_| std::slice::from_raw_parts(first, count as usize))
}

impl<Object> Listed<Object> {
    /// The query's number in the C API.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// # Safety
    /// `list` is one of the library's `list_queries` calls.
    pub(crate) unsafe fn all(
        list: impl FnOnce(&mut *const sys::cpudev_query) -> Result<u32>,
    ) -> Result<Vec<Self>> {
        let mut first = std::ptr::null();
        let count = list(&mut first)?;
        let describe = |query: &sys::cpudev_query| Self {
            name: copy_text(query.name),
            type_name: copy_text((*query.type_).name),
            flags: QueryFlags(query.flags),
            id: query.id,
            value_type: &*query.type_,
            object: PhantomData,
        };
        Ok(lent(first, count).iter().map(describe).collect())
    }

    #[cfg(test)]
    pub(crate) fn item_size(&self) -> usize {
        self.value_type.size as usize
    }

    pub(crate) fn decode(&self, bytes: &[u8]) -> Dynamic {
        // SAFETY: the library lent the type.
        let one = |bytes| unsafe { decode(self.value_type, bytes) };
        if self.flags.contains(QueryFlags::LIST) && self.value_type.kind != sys::CPUDEV_VALUE_STRING
        {
            Dynamic::List(bytes.chunks(self.value_type.size as usize).map(one).collect())
        } else {
            one(bytes)
        }
    }
}

/// # Safety
/// The library lent `of`.
unsafe fn decode(of: &sys::cpudev_value_type, bytes: &[u8]) -> Dynamic {
    let narrow = || bytes.try_into().map(u32::from_ne_bytes).unwrap_or_default();
    let number = || bytes.try_into().map_or_else(|_| narrow().into(), u64::from_ne_bytes);
    let mut names = lent(of.enumerators, of.count).iter();
    let name = |entry: &sys::cpudev_enumerator| copy_text(entry.name);
    let field = |field: &sys::cpudev_field| {
        let bytes = &bytes[field.offset..][..(*field.type_).size as usize];
        (copy_text(field.name), decode(&*field.type_, bytes))
    };
    match of.kind {
        sys::CPUDEV_VALUE_BOOL => Dynamic::Bool(number() != 0),
        sys::CPUDEV_VALUE_UNSIGNED => Dynamic::Number(number(), Unit(of.unit)),
        sys::CPUDEV_VALUE_ENUM => match names.find(|entry| entry.value == narrow()) {
            Some(entry) => Dynamic::Text(name(entry)),
            None => Dynamic::Number(number(), Unit::NONE),
        },
        sys::CPUDEV_VALUE_FLAGS => {
            Dynamic::Flags(names.filter(|entry| entry.value & narrow() != 0).map(name).collect())
        }
        sys::CPUDEV_VALUE_STRING => {
            Dynamic::Text(String::from_utf8_lossy(bytes).trim_end_matches('\0').into())
        }
        sys::CPUDEV_VALUE_HANDLE => Dynamic::Handle(number()),
        sys::CPUDEV_VALUE_RECORD => {
            Dynamic::Record(lent(of.fields, of.count).iter().map(field).collect())
        }
        _ => Dynamic::Bytes(bytes.into()),
    }
}
