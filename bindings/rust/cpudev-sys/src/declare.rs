//! Macros that declare the C API, and describe each declaration to the test of the ABI.

macro_rules! constants {
    ($($type:ty { $($name:ident = $value:literal,)* })*) => {
        $($(pub const $name: $type = $value;)*)*

        #[cfg(all(test, feature = "link"))]
        pub(crate) fn describe(claims: &mut crate::abi_test::Claims) {
            $($(claims.constant(stringify!($name), $name.into());)*)*
        }
    };
}

macro_rules! structs {
    ($($name:ident { $($field:ident: $type:ty,)* })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy, Debug)]
            pub struct $name {
                $(pub $field: $type,)*
            }

            impl Default for $name {
                #[inline]
                fn default() -> Self {
                    // SAFETY: every field is an integer, a raw pointer or an optional function.
                    unsafe { std::mem::zeroed() }
                }
            }

            #[cfg(all(test, feature = "link"))]
            impl crate::abi_test::CType for $name {
                fn spelling() -> String {
                    stringify!($name).into()
                }
            }
        )*

        #[cfg(all(test, feature = "link"))]
        pub(crate) fn describe(claims: &mut crate::abi_test::Claims) {
            $(
                let value = $name::default();
                let size = 0 $(+ claims.field(&value, stringify!($field), &value.$field))*;
                claims.layout::<$name>(size);
            )*
        }
    };
}

macro_rules! functions {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        extern "C" {
            $(pub fn $name($($parameter: $type),*) $(-> $result)?;)*
        }

        #[cfg(all(test, feature = "link"))]
        pub(crate) fn describe(claims: &mut crate::abi_test::Claims) {
            $(claims.function::<Option<unsafe extern "C" fn($($type),*) $(-> $result)?>>(
                stringify!($name),
            );)*
        }
    };
}
