//! Compares the typed queries with the library's own list.

use super::decode::{Decode, FromRaw};
use super::{Listed, Query};
use crate::{Device, MemoryOptions, Platform, QueryFlags, Result, Status};
use std::any::type_name;

pub trait Object: Sized {
    fn ask<Q: Query<Self>>() -> Result<Q::Answer>;
}

impl Object for Device {
    fn ask<Q: Query<Self>>() -> Result<Q::Answer> {
        Device::cpu()?.info::<Q>()
    }
}

impl Object for Platform {
    fn ask<Q: Query<Self>>() -> Result<Q::Answer> {
        Platform::get()?.info::<Q>()
    }
}

impl Object for super::Allocation {
    fn ask<Q: Query<Self>>() -> Result<Q::Answer> {
        Device::cpu()?.allocate(1, 0_u8, &MemoryOptions::default())?.info::<Q>()
    }
}

fn idle(_: cpudev_kernel::Call) {}

cpudev_kernel::library! { idle(); }

impl Object for crate::Program {
    fn ask<Q: Query<Self>>() -> Result<Q::Answer> {
        program()?.info::<Q>()
    }
}

impl Object for crate::Kernel {
    fn ask<Q: Query<Self>>() -> Result<Q::Answer> {
        program()?.kernel("idle")?.info::<Q>()
    }
}

impl Object for crate::Build {
    fn ask<Q: Query<Self>>() -> Result<Q::Answer> {
        let request = crate::BuildRequest { source: Some(""), options: "-?", ..Default::default() };
        Self::object(&Device::cpu()?, &request)?.info::<Q>()
    }
}

fn program() -> Result<crate::Program> {
    // SAFETY: the table is the one above.
    unsafe { crate::Program::load_linked(&Device::cpu()?, &[cpudev_library_table()]) }
}

pub struct Tag {
    name: &'static str,
    id: u32,
    item_size: usize,
    answer: &'static str,
    result: Result<()>,
}

impl Tag {
    pub fn of<O: Object, Q: Query<O>>(name: &'static str) -> Self {
        Self {
            name,
            id: Q::ID,
            item_size: std::mem::size_of::<<<Q::Decoder as Decode<_>>::Item as FromRaw>::Raw>(),
            answer: type_name::<Q::Answer>(),
            result: O::ask::<Q>().map(drop),
        }
    }
}

fn compare<O>(tags: Vec<Tag>, listed: Vec<Listed<O>>) {
    assert!(!listed.is_empty());
    for query in listed {
        let name = &query.name;
        let tag = tags.iter().find(|tag| tag.id == query.id());
        let tag = tag.unwrap_or_else(|| panic!("{name} has no typed query"));
        assert_eq!(tag.item_size, query.item_size(), "{name}");
        assert_eq!(tag.answer == "bool", query.type_name == "cpudev_bool", "{name}");
        assert_eq!(tag.answer.contains("String"), query.type_name.starts_with("char"), "{name}");
        if !tag.answer.contains("String") {
            let is_list = tag.answer.contains("Vec<") || tag.answer.starts_with('[');
            assert_eq!(is_list, query.flags.contains(QueryFlags::LIST), "{name}");
        }
        if let Err(error) = &tag.result {
            assert_eq!(error.status(), Status::UNSUPPORTED_ENUMERATION, "{name}: {error}");
        }
    }
}

#[test]
fn every_listed_query_has_a_tag_of_its_type() -> Result<()> {
    let mut tags = super::device::tags();
    tags.extend(super::gpu::tags());
    compare(tags, Device::queries()?);
    compare(super::platform::tags(), Platform::queries()?);
    Ok(())
}

#[test]
fn every_other_query_answers() {
    let tags = [super::program::tags(), super::kernel::tags(), super::memory::tags()];
    for tag in tags.into_iter().flatten() {
        assert_eq!(tag.result, Ok(()), "{}", tag.name);
    }
    let has_compiler = Device::ask::<super::CompilerAvailable>().unwrap();
    for tag in super::build::tags() {
        let expected = if has_compiler { Ok(()) } else { Err(Status::COMPILER_NOT_AVAILABLE) };
        assert_eq!(tag.result.map_err(|error| error.status()), expected, "{}", tag.name);
    }
}
