//! The choices that calls take, and the states and traits that they report.

enumeration! {
    /// A way to split a device.
    PartitionScheme(u32) {
        /// As many parts as fit, each of `value` compute units. Units left over go unused.
        EQUALLY = CPUDEV_PARTITION_EQUALLY,
        /// One part of `value` compute units for each property, in their order.
        BY_COUNTS = CPUDEV_PARTITION_BY_COUNTS,
        /// One part for each instance of the [`AffinityDomain`] in `value`.
        BY_AFFINITY_DOMAIN = CPUDEV_PARTITION_BY_AFFINITY_DOMAIN,
        /// One part for each kind of core, the most energy-efficient first. `value` is zero.
        BY_CORE_KIND = CPUDEV_PARTITION_BY_CORE_KIND,
    }
}

flags! {
    /// Something that CPUs share. A request names one; a query gives a set.
    AffinityDomain(u32) {
        /// A NUMA node.
        NUMA = CPUDEV_AFFINITY_DOMAIN_NUMA,
        /// A level 4 cache.
        L4_CACHE = CPUDEV_AFFINITY_DOMAIN_L4_CACHE,
        /// A level 3 cache.
        L3_CACHE = CPUDEV_AFFINITY_DOMAIN_L3_CACHE,
        /// A level 2 cache.
        L2_CACHE = CPUDEV_AFFINITY_DOMAIN_L2_CACHE,
        /// A level 1 data cache.
        L1_CACHE = CPUDEV_AFFINITY_DOMAIN_L1_CACHE,
        /// The first of those above that splits the device.
        NEXT_PARTITIONABLE = CPUDEV_AFFINITY_DOMAIN_NEXT_PARTITIONABLE,
    }
}

flags! {
    /// Build options that the caller must act on, since the compiler's output does not record them.
    BuildFlags(u32) {
        /// Subnormals may be flushed.
        FLUSH_TO_ZERO = CPUDEV_BUILD_FLUSH_TO_ZERO,
        /// Groups may be partial.
        PARTIAL_GROUPS = CPUDEV_BUILD_PARTIAL_GROUPS,
        /// The names and types of parameters are wanted.
        ARGUMENT_INFO = CPUDEV_BUILD_ARGUMENT_INFO,
        /// A link is to make a library.
        CREATE_LIBRARY = CPUDEV_BUILD_CREATE_LIBRARY,
        /// The options of a later link may change that library.
        ENABLE_LINK_OPTIONS = CPUDEV_BUILD_ENABLE_LINK_OPTIONS,
        /// Groups are whole, even in SPIR-V.
        UNIFORM_GROUPS = CPUDEV_BUILD_UNIFORM_GROUPS,
    }
}

flags! {
    /// Options of a queue.
    QueueFlags(u32) {
        /// Order commands by wait lists and barriers alone. Otherwise each follows the one before.
        OUT_OF_ORDER = CPUDEV_QUEUE_OUT_OF_ORDER,
        /// Record the times that [`Event::times`](crate::Event::times) gives.
        PROFILING = CPUDEV_QUEUE_PROFILING,
        /// Let the queue's host functions wait for other commands.
        CALLS_MAY_WAIT = CPUDEV_QUEUE_CALLS_MAY_WAIT,
    }
}

enumeration! {
    /// How far a command has come.
    EventState(u32) {
        /// Waiting for other commands.
        QUEUED = CPUDEV_EVENT_QUEUED,
        /// Free to run. A user event starts here.
        SUBMITTED = CPUDEV_EVENT_SUBMITTED,
        /// Running.
        RUNNING = CPUDEV_EVENT_RUNNING,
        /// Succeeded or failed; its code has stopped.
        COMPLETE = CPUDEV_EVENT_COMPLETE,
    }
}

flags! {
    /// The checks of [checked mode](crate::check).
    Checks(u32) {
        /// Accesses that leave their object, are misaligned, or that it does not allow.
        BOUNDS = CPUDEV_CHECKS_BOUNDS,
        /// Data races.
        RACES = CPUDEV_CHECKS_RACES,
        /// Barriers and collectives that not all of their work-items reach.
        BARRIERS = CPUDEV_CHECKS_BARRIERS,
        /// Uses of values that nothing wrote.
        UNINIT = CPUDEV_CHECKS_UNINIT,
    }
}

flags! {
    /// Options of an allocation.
    MemoryFlags(u32) {
        /// Align and pad to transparent huge pages, and ask for them. Where Linux has none to give,
        /// the memory has ordinary pages.
        HUGE_PAGES = CPUDEV_MEMORY_HUGE_PAGES,
    }
}

enumeration! {
    /// Which NUMA nodes an allocation's pages come from.
    Placement(u32) {
        /// As for `malloc`: usually the node of the thread that first writes to each page.
        DEFAULT = CPUDEV_PLACEMENT_DEFAULT,
        /// Only the device's nodes, whichever thread writes first.
        LOCAL = CPUDEV_PLACEMENT_LOCAL,
        /// The device's nodes in turn, page by page.
        INTERLEAVED = CPUDEV_PLACEMENT_INTERLEAVED,
        /// Only the node in [`MemoryOptions::numa_node`](crate::MemoryOptions::numa_node), which
        /// need not be one of the device's.
        NODE = CPUDEV_PLACEMENT_NODE,
    }
}

flags! {
    /// Traits of a query.
    QueryFlags(u32) {
        /// The answer is a list of values, perhaps an empty one.
        LIST = CPUDEV_QUERY_LIST,
        /// The answer may change from call to call. All others are fixed.
        LIVE = CPUDEV_QUERY_LIVE,
        /// It asks about a GPU, FPGA or image feature, and exists for the sake of ported code.
        NOT_OFFERED = CPUDEV_QUERY_NOT_OFFERED,
    }
}

enumeration! {
    /// What a number counts.
    Unit(u32) {
        /// A plain number.
        NONE = CPUDEV_UNIT_NONE,
        /// Bytes.
        BYTES = CPUDEV_UNIT_BYTES,
        /// Bits.
        BITS = CPUDEV_UNIT_BITS,
        /// Megahertz.
        MEGAHERTZ = CPUDEV_UNIT_MEGAHERTZ,
        /// Nanoseconds.
        NANOSECONDS = CPUDEV_UNIT_NANOSECONDS,
        /// Microseconds.
        MICROSECONDS = CPUDEV_UNIT_MICROSECONDS,
        /// The operating system's number for a CPU.
        CPU = CPUDEV_UNIT_CPU,
        /// An identifier that is usually written in hexadecimal.
        CODE = CPUDEV_UNIT_CODE,
        /// A position in a list, or `CPUDEV_NO_INDEX`.
        INDEX = CPUDEV_UNIT_INDEX,
    }
}

enumeration! {
    /// How an argument is passed.
    ParameterKind(u32) {
        /// Its bytes are copied.
        VALUE = CPUDEV_PARAMETER_VALUE,
        /// It is a host address.
        POINTER = CPUDEV_PARAMETER_POINTER,
        /// It is an amount of local memory.
        LOCAL = CPUDEV_PARAMETER_LOCAL,
        /// It is an OpenCL image's descriptor.
        IMAGE = CPUDEV_PARAMETER_IMAGE,
        /// It is an OpenCL sampler.
        SAMPLER = CPUDEV_PARAMETER_SAMPLER,
    }
}

enumeration! {
    /// The type of a value, or of what a pointer points to.
    Scalar(u32) {
        /// A struct, `void`, or anything else not listed.
        OTHER = CPUDEV_SCALAR_OTHER,
        /// Also plain `char`, on every machine.
        INT8 = CPUDEV_SCALAR_INT8,
        /// `u8`.
        UINT8 = CPUDEV_SCALAR_UINT8,
        /// `i16`.
        INT16 = CPUDEV_SCALAR_INT16,
        /// `u16`.
        UINT16 = CPUDEV_SCALAR_UINT16,
        /// `i32`.
        INT32 = CPUDEV_SCALAR_INT32,
        /// `u32`.
        UINT32 = CPUDEV_SCALAR_UINT32,
        /// `i64`.
        INT64 = CPUDEV_SCALAR_INT64,
        /// `u64`.
        UINT64 = CPUDEV_SCALAR_UINT64,
        /// IEEE half precision.
        FLOAT16 = CPUDEV_SCALAR_FLOAT16,
        /// `f32`.
        FLOAT32 = CPUDEV_SCALAR_FLOAT32,
        /// `f64`.
        FLOAT64 = CPUDEV_SCALAR_FLOAT64,
        /// One byte, 0 or 1.
        BOOL = CPUDEV_SCALAR_BOOL,
    }
}

enumeration! {
    /// A parameter's address space, as OpenCL names them.
    AddressSpace(u32) {
        /// A value. In a record of another kind: that kind's usual space.
        PRIVATE = CPUDEV_SPACE_PRIVATE,
        /// A pointer.
        GLOBAL = CPUDEV_SPACE_GLOBAL,
        /// A pointer to data that does not change during the launch.
        CONSTANT = CPUDEV_SPACE_CONSTANT,
        /// Local memory.
        LOCAL = CPUDEV_SPACE_LOCAL,
    }
}

flags! {
    /// What qualifies a pointer.
    Qualifiers(u32) {
        /// The kernel does not write through it.
        CONST = CPUDEV_QUALIFIER_CONST,
        /// It points to volatile data.
        VOLATILE = CPUDEV_QUALIFIER_VOLATILE,
        /// It is declared `restrict`.
        RESTRICT = CPUDEV_QUALIFIER_RESTRICT,
        /// The kernel does not read the image.
        WRITE_ONLY = CPUDEV_QUALIFIER_WRITE_ONLY,
    }
}
