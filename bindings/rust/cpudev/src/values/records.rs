//! The records in the answers to queries.

use crate::info::decode::FromRaw;
use crate::{sys, CacheKind, ElementType, PartitionScheme, Result};

macro_rules! records {
    ($(
        $(#[$doc:meta])* $name:ident = $raw:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name {
            $($(#[$about])* pub $field: $type,)*
        }

        impl FromRaw for $name {
            type Raw = sys::$raw;

            fn from_raw(sys::$raw { $($field),* }: sys::$raw) -> Result<Self> {
                Ok(Self { $($field: FromRaw::from_raw($field)?),* })
            }
        }
    )*};
}

records! {
    /// One instance of a cache. Zero means unknown.
    Cache = cpudev_cache {
        /// 1 is nearest to the core.
        level: u32,
        /// What it holds.
        kind: CacheKind,
        /// In bytes.
        size: u64,
        /// In bytes.
        line_size: u32,
        /// Its associativity.
        ways: u32,
        /// How many of the device's CPUs share it.
        cpu_count: u32,
        /// The lowest-numbered of them.
        first_cpu: u32,
    }

    /// One NUMA node.
    NumaNode = cpudev_numa_node {
        /// The operating system's number for it.
        os_index: u32,
        /// How many of the device's CPUs it is local to.
        cpu_count: u32,
        /// Its memory in bytes, or zero if unknown.
        size: u64,
    }

    /// One kind of core.
    CoreKind = cpudev_core_kind {
        /// Its rank: 0 uses the least power, and the highest is the fastest.
        efficiency: u32,
        /// How many of the device's CPUs are of this kind.
        cpu_count: u32,
        /// Its highest clock frequency, or zero if unknown.
        max_mhz: u32,
    }

    /// Where one CPU, or hardware thread, sits.
    Cpu = cpudev_cpu {
        /// The operating system's number for it.
        os_index: u32,
        /// Its package's position among the device's packages.
        package: Option<usize>,
        /// Its core's position among the device's cores.
        core: Option<usize>,
        /// A position in [`CoreKinds`](crate::info::CoreKinds).
        core_kind: Option<usize>,
        /// Its nearest node's position in [`NumaNodes`](crate::info::NumaNodes).
        numa_node: Option<usize>,
        /// Its instruction cache's position in [`Caches`](crate::info::Caches).
        l1i_cache: Option<usize>,
        /// The same for its level 1 data cache.
        l1_cache: Option<usize>,
        /// The same for level 2.
        l2_cache: Option<usize>,
        /// The same for level 3.
        l3_cache: Option<usize>,
        /// The same for level 4.
        l4_cache: Option<usize>,
    }

    /// A product D = A B + C that the matrix unit can do, with A of M by K and B of K by N.
    MatrixCombination = cpudev_matrix_combination {
        /// The largest M.
        max_m: u32,
        /// The largest N.
        max_n: u32,
        /// The largest K.
        max_k: u32,
        /// The only M, or zero if any up to the largest will do.
        m: u32,
        /// The same for N.
        n: u32,
        /// The same for K.
        k: u32,
        /// The elements of A.
        a_type: ElementType,
        /// The elements of B.
        b_type: ElementType,
        /// The elements of C.
        c_type: ElementType,
        /// The elements of D.
        d_type: ElementType,
    }

    /// One entry of the request that made a sub-device.
    PartitionProperty = cpudev_partition_property {
        /// The same in every entry.
        scheme: PartitionScheme,
        /// Its meaning depends on the scheme.
        value: u32,
    }
}
