//! Has the C compiler check every declaration against the installed headers, and the reverse.

use std::collections::BTreeSet;
use std::io::Write;
use std::mem::{align_of, size_of};
use std::os::raw::{c_char, c_void};
use std::process::{Command, Stdio};

/// A type that C can spell.
pub trait CType {
    fn spelling() -> String;
}

macro_rules! spell {
    ($([$($generics:tt)*] $type:ty => $($text:expr),+;)*) => {$(
        impl<$($generics)*> CType for $type {
            fn spelling() -> String {
                format!("__typeof__({})", format_args!($($text),+))
            }
        }
    )*};
}

spell! {
    [] () => "void";
    [] c_void => "void";
    [] c_char => "char";
    [] i32 => "int32_t";
    [] u32 => "uint32_t";
    [] u64 => "uint64_t";
    [] usize => "size_t";
    [T: CType] *const T => "{} const *", T::spelling();
    [T: CType] *mut T => "{} *", T::spelling();
    [T: CType, const N: usize] [T; N] => "{}[{}]", T::spelling(), N;
    [R: CType] Option<unsafe extern "C" fn() -> R> => "{} (*)(void)", R::spelling();
}

macro_rules! spell_functions {
    () => {};
    ($first:ident $($rest:ident)*) => {
        spell! {
            [R: CType, $first: CType $(, $rest: CType)*]
            Option<unsafe extern "C" fn($first $(, $rest)*) -> R> =>
                "{} (*)({})", R::spelling(), [$first::spelling() $(, $rest::spelling())*].join(",");
        }
        spell_functions!($($rest)*);
    };
}

spell_functions!(A B C D E F G H I J);

/// What the Rust declarations say of the headers.
#[derive(Default)]
pub struct Claims {
    names: BTreeSet<String>,
    assertions: String,
}

impl Claims {
    fn assert(&mut self, subject: &str, condition: String) {
        self.names.insert(subject.into());
        self.assertions += &format!("_Static_assert({condition}, \"{subject} differs\");\n");
    }

    fn assert_type<T: CType>(&mut self, subject: &str, expression: String) {
        let types = format!("__typeof__({expression}), {}", T::spelling());
        self.assert(subject, format!("__builtin_types_compatible_p({types})"));
    }

    pub fn constant(&mut self, name: &str, value: i128) {
        self.assert(name, format!("{name} == {value}"));
    }

    pub fn function<T: CType>(&mut self, name: &str) {
        self.assert_type::<T>(name, format!("&{name}"));
    }

    /// Returns the field's size.
    pub fn field<S: CType, T: CType>(&mut self, whole: &S, name: &str, field: &T) -> usize {
        let (owner, name) = (S::spelling(), name.trim_end_matches('_'));
        let subject = format!("{owner}.{name}");
        let offset = field as *const T as usize - whole as *const S as usize;
        self.assert(&subject, format!("offsetof({owner}, {name}) == {offset}"));
        self.assert_type::<T>(&subject, format!("(({owner} *)0)->{name}"));
        size_of::<T>()
    }

    /// The structs have no implicit padding, so a missing field shows in the sum of the others.
    pub fn layout<S: CType>(&mut self, sum_of_fields: usize) {
        let name = S::spelling();
        self.assert(&name, format!("sizeof({name}) == {sum_of_fields}"));
        self.assert(&name, format!("sizeof({name}) == {}", size_of::<S>()));
        self.assert(&name, format!("_Alignof({name}) == {}", align_of::<S>()));
    }
}

fn claims() -> Claims {
    let mut claims = Claims::default();
    crate::constants::describe(&mut claims);
    crate::types::describe(&mut claims);
    crate::functions::describe(&mut claims);
    claims
}

/// Runs the C compiler on the whole API followed by `source`.
fn compile(options: &[&str], source: &str) -> String {
    let mut compiler = Command::new("cc")
        .args(["-I", crate::INCLUDE_DIR, "-include", "cpudev/cpudev.h"])
        .args(options)
        .args(["-x", "c", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("cannot run cc");
    compiler.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = compiler.wait_with_output().unwrap();
    assert!(output.status.success(), "the C compiler disagrees; see its errors");
    String::from_utf8(output.stdout).unwrap()
}

fn is_separator(character: char) -> bool {
    !character.is_ascii_alphanumeric() && character != '_'
}

/// The public functions, structs, enumerators and numeric macros of the headers.
fn names_in_headers() -> BTreeSet<String> {
    let (code, macros) = (compile(&["-E", "-P"], ""), compile(&["-E", "-dM"], ""));
    let functions = code
        .split("visibility(\"default\")))")
        .skip(1)
        .filter_map(|rest| rest.split('(').next()?.rsplit(is_separator).next());
    let structs = code.split("} ").filter_map(|rest| rest.split(';').next());
    let enumerators = code.split(is_separator).filter(|word| word.starts_with("CPUDEV_"));
    let numbers = macros.lines().filter_map(|line| {
        let (name, value) = line.strip_prefix("#define ")?.split_once(' ')?;
        value.starts_with(|first: char| first.is_ascii_digit()).then_some(name)
    });
    (functions.chain(structs).chain(enumerators).chain(numbers))
        .filter(|name| name.to_lowercase().starts_with("cpudev_") && !name.contains(is_separator))
        // Private names, and the cursor of kernel.h's inline helpers, are no part of the ABI.
        .filter(|name| !name.ends_with('_') && *name != "cpudev_group")
        .map(String::from)
        .collect()
}

#[test]
fn values_layouts_and_signatures_are_those_of_the_headers() {
    compile(&["-fsyntax-only"], &claims().assertions);
}

#[test]
fn the_crate_and_the_headers_declare_the_same_names() {
    let mut ours = claims().names;
    ours.retain(|name| !name.contains('.'));
    let theirs = names_in_headers();
    let differing: Vec<_> = theirs.symmetric_difference(&ours).collect();
    assert!(differing.is_empty(), "declared on one side only: {differing:?}");
}

#[test]
fn the_crate_has_the_version_of_the_headers() {
    use crate::{CPUDEV_VERSION_MAJOR, CPUDEV_VERSION_MINOR, CPUDEV_VERSION_PATCH};
    assert_eq!(
        format!("{CPUDEV_VERSION_MAJOR}.{CPUDEV_VERSION_MINOR}.{CPUDEV_VERSION_PATCH}"),
        env!("CARGO_PKG_VERSION")
    );
}
