//! The enumerations, flags and records of the C API.
//!
//! Enumerations are integer newtypes, since a newer library may give values that have no name here.

macro_rules! newtype {
    ($(#[$doc:meta])* $type:ident($raw:ty) { $($(#[$about:meta])* $name:ident = $value:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $type(pub $raw);

        impl $type {
            $($(#[$about])* pub const $name: Self = Self(crate::sys::$value);)*

            const NAMES: &'static [(Self, &'static str)] = &[$((Self::$name, stringify!($name))),*];

            fn write_name(self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                match Self::NAMES.iter().find(|(value, _)| *value == self) {
                    Some((_, name)) => f.write_str(name),
                    None => write!(f, "{}({})", stringify!($type), self.0),
                }
            }
        }

        impl crate::info::decode::FromRaw for $type {
            type Raw = $raw;

            fn from_raw(raw: $raw) -> crate::Result<Self> {
                Ok(Self(raw))
            }
        }
    };
}

macro_rules! enumeration {
    ($(#[$doc:meta])* $type:ident($raw:ty) $values:tt) => {
        newtype! { $(#[$doc])* $type($raw) $values }

        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.write_name(f)
            }
        }
    };
}

macro_rules! flags {
    ($(#[$doc:meta])* $type:ident($raw:ty) $values:tt) => {
        newtype! { $(#[$doc])* $type($raw) $values }

        impl $type {
            /// Whether every flag of `other` is set.
            pub fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether no flag is set.
            pub fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// The flags that are set, one by one.
            pub fn iter(self) -> impl Iterator<Item = Self> {
                (0..<$raw>::BITS).map(|bit| Self(1 << bit)).filter(move |&flag| self.contains(flag))
            }
        }

        impl std::ops::BitOr for $type {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                if self.is_empty() {
                    return f.write_str("(none)");
                }
                self.iter().enumerate().try_for_each(|(index, flag)| {
                    f.write_str(if index == 0 { "" } else { " | " })?;
                    flag.write_name(f)
                })
            }
        }
    };
}

mod capabilities;
mod options;
mod records;
mod status;

pub use capabilities::*;
pub use options::*;
pub use records::*;
pub use status::*;
