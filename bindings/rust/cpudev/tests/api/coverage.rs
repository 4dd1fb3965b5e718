//! The safe crate wraps all of `cpudev-sys`, which is generated from the headers.

use cpudev::*;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The identifiers in the code of a file, or of all files under a folder.
fn identifiers(path: &Path) -> BTreeSet<String> {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries.flat_map(|entry| identifiers(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.map(String::from).collect()
}

#[test]
fn every_function_status_and_query_is_wrapped() {
    let at = |path| identifiers(&Path::new(env!("CARGO_MANIFEST_DIR")).join(path));
    let used = &at("src") | &at("../cpudev-kernel/src");
    let raw = include_str!("../../../cpudev-sys/src/generated.rs");
    let declared = raw.lines().filter_map(|line| {
        let item = line.trim_start().strip_prefix("pub ")?;
        item.strip_prefix("fn ").or_else(|| item.strip_prefix("const "))?.split(['(', ':']).next()
    });
    // A new field of `Needs` would break its users' literals, so only `cpudev-sys` has the flag.
    let raw_only = ["CPUDEV_LOCAL_ALIGNMENT", "CPUDEV_KERNEL_ORDERED_GROUPS"];
    let needs_no_wrapper =
        |name: &str| name.starts_with("CPUDEV_VERSION_") || raw_only.contains(&name);
    let wanted: Vec<_> = declared.filter(|name| !needs_no_wrapper(name)).collect();
    assert!(wanted.len() > 300, "only {} names were found", wanted.len());
    let missing: Vec<_> = wanted.into_iter().filter(|name| !used.contains(*name)).collect();
    assert!(missing.is_empty(), "not wrapped: {missing:?}");
}

#[test]
fn statuses_have_the_names_of_the_library() {
    let unknown = Status(-7);
    assert_eq!(format!("{unknown:?}"), "Status(-7)");
    for status in (1..1000).map(Status).filter(|status| status.to_string() != unknown.to_string()) {
        assert_eq!(status.to_string(), format!("CPUDEV_ERROR_{status:?}"));
    }
}

#[test]
fn objects_cross_threads() {
    fn check<T: Send + Sync + Unpin>() {}
    check::<(Platform, Device, Program, Kernel, Queue, Scope, Graph, Commands<Recorded>)>();
    check::<(Build, Event, UserEvent, Pending<Vec<u8>>, Buffer<u8>, Error, info::Listed<Device>)>();
}
