use std::os::raw::{c_char, c_void};

pub type cpudev_destructor_fn = Option<unsafe extern "C" fn(user: *mut c_void)>;
pub type cpudev_status = i32;
pub type cpudev_platform_info = u32;
pub type cpudev_device_type = u32;
pub type cpudev_bool = u32;
pub type cpudev_value_kind = u32;
pub type cpudev_unit = u32;
pub type cpudev_query_flags = u32;
pub type cpudev_architecture = u32;
pub type cpudev_thread_limit = u32;
pub type cpudev_execution_capabilities = u32;
pub type cpudev_fp_config = u32;
pub type cpudev_memory_orders = u32;
pub type cpudev_memory_scopes = u32;
pub type cpudev_mem_cache_type = u32;
pub type cpudev_local_mem_type = u32;
pub type cpudev_usm_access = u32;
pub type cpudev_progress = u32;
pub type cpudev_element_type = u32;
pub type cpudev_cache_kind = u32;
pub type cpudev_partition_scheme = u32;
pub type cpudev_affinity_domain = u32;
pub type cpudev_native_kind = u32;
pub type cpudev_device_info = u32;
pub type cpudev_range_fn =
    Option<unsafe extern "C" fn(user: *mut c_void, begin: u64, end: u64) -> i32>;
pub type cpudev_kernel_fn = Option<
    unsafe extern "C" fn(
        state: *const cpudev_kernel_state,
        first_group: u64,
        end_group: u64,
    ) -> i32,
>;
pub type cpudev_program_info = u32;
pub type cpudev_build_kind = u32;
pub type cpudev_build_flags = u32;
pub type cpudev_build_info = u32;
pub type cpudev_kernel_info = u32;
pub type cpudev_parameter_info = u32;
pub type cpudev_launch_flags = u32;
pub type cpudev_kernel_flags = u64;
pub type cpudev_queue_flags = u32;
pub type cpudev_host_fn = Option<unsafe extern "C" fn(user: *mut c_void) -> i32>;
pub type cpudev_event_state = u32;
pub type cpudev_event_fn =
    Option<unsafe extern "C" fn(user: *mut c_void, status: cpudev_status, message: *const c_char)>;
pub type cpudev_memory_flags = u32;
pub type cpudev_memory_placement = u32;
pub type cpudev_memory_info = u32;

structs! {
    cpudev_platform {
        id: u64,
    }
    cpudev_device {
        id: u64,
    }
    cpudev_program {
        id: u64,
    }
    cpudev_build {
        id: u64,
    }
    cpudev_kernel {
        id: u64,
    }
    cpudev_queue {
        id: u64,
    }
    cpudev_event {
        id: u64,
    }
    cpudev_graph {
        id: u64,
    }
    cpudev_device_options {
        struct_size: u32,
        max_threads: u32,
        spin_us: u32,
    }
    cpudev_enumerator {
        name: *const c_char,
        value: u32,
        reserved: u32,
    }
    cpudev_field {
        name: *const c_char,
        type_: *const cpudev_value_type,
        offset: usize,
    }
    cpudev_value_type {
        name: *const c_char,
        enumerators: *const cpudev_enumerator,
        fields: *const cpudev_field,
        count: u32,
        kind: cpudev_value_kind,
        size: u32,
        unit: cpudev_unit,
    }
    cpudev_query {
        name: *const c_char,
        type_: *const cpudev_value_type,
        id: u32,
        flags: cpudev_query_flags,
    }
    cpudev_matrix_combination {
        max_m: u32,
        max_n: u32,
        max_k: u32,
        m: u32,
        n: u32,
        k: u32,
        a_type: cpudev_element_type,
        b_type: cpudev_element_type,
        c_type: cpudev_element_type,
        d_type: cpudev_element_type,
    }
    cpudev_cache {
        level: u32,
        kind: cpudev_cache_kind,
        size: u64,
        line_size: u32,
        ways: u32,
        cpu_count: u32,
        first_cpu: u32,
    }
    cpudev_numa_node {
        os_index: u32,
        cpu_count: u32,
        size: u64,
    }
    cpudev_core_kind {
        efficiency: u32,
        cpu_count: u32,
        max_mhz: u32,
    }
    cpudev_cpu {
        os_index: u32,
        package: u32,
        core: u32,
        core_kind: u32,
        numa_node: u32,
        l1i_cache: u32,
        l1_cache: u32,
        l2_cache: u32,
        l3_cache: u32,
        l4_cache: u32,
    }
    cpudev_partition_property {
        scheme: cpudev_partition_scheme,
        value: u32,
    }
    cpudev_partition_request {
        struct_size: u32,
        count: u32,
        properties: *const cpudev_partition_property,
    }
    cpudev_kernel_services {
        struct_size: u32,
        reserved: u32,
        print: Option<unsafe extern "C" fn(text: *const c_char, size: usize)>,
        fail: Option<unsafe extern "C" fn(message: *const c_char) -> i32>,
    }
    cpudev_kernel_state {
        struct_size: u32,
        rank: u32,
        global_offset: [u64; 3],
        global_size: [u64; 3],
        local_size: [u64; 3],
        group_count: [u64; 3],
        local_memory_size: u64,
        arguments: *const c_void,
        local_memory: *mut c_void,
        user: *mut c_void,
        services: *const cpudev_kernel_services,
        cancelled: *const u32,
        item_memory: *mut c_void,
        worker_index: u32,
        reserved: u32,
    }
    cpudev_parameter {
        struct_size: u32,
        kind: u32,
        offset: u32,
        size: u32,
        scalar: u32,
        lanes: u32,
        address_space: u32,
        qualifiers: u32,
        name: *const c_char,
        type_name: *const c_char,
        element_size: u64,
    }
    cpudev_kernel_desc {
        struct_size: u32,
        parameter_count: u32,
        name: *const c_char,
        entry: cpudev_kernel_fn,
        parameters: *const cpudev_parameter,
        attributes: *const c_char,
        argument_size: u32,
        item_memory_size: u32,
        required_group_size: [u64; 3],
        local_memory_size: u64,
        stack_size: u64,
        flags: cpudev_kernel_flags,
    }
    cpudev_library {
        struct_size: u32,
        format_version: u32,
        kernel_count: u32,
        reserved: u32,
        target: *const c_char,
        kernels: *const *const cpudev_kernel_desc,
    }
    cpudev_binary {
        struct_size: u32,
        reserved: u32,
        path: *const c_char,
        image: *const c_void,
        image_size: usize,
        table: *const cpudev_library,
    }
    cpudev_build_input {
        name: *const c_char,
        data: *const c_void,
        size: usize,
    }
    cpudev_build_desc {
        struct_size: u32,
        kind: cpudev_build_kind,
        source: *const c_char,
        options: *const c_char,
        headers: *const cpudev_build_input,
        objects: *const cpudev_build_input,
        header_count: u32,
        object_count: u32,
    }
    cpudev_argument {
        value: *const c_void,
        size: usize,
    }
    cpudev_launch {
        struct_size: u32,
        rank: u32,
        kernel: cpudev_kernel,
        global_size: [u64; 3],
        global_offset: [u64; 3],
        local_size: [u64; 3],
        local_memory_size: u64,
        arguments: *const cpudev_argument,
        packed_arguments: *const c_void,
        argument_count: u32,
        packed_size: u32,
        flags: cpudev_launch_flags,
        reserved: u32,
        keep_alive: *mut c_void,
        destroy: cpudev_destructor_fn,
    }
    cpudev_queue_options {
        struct_size: u32,
        flags: cpudev_queue_flags,
        max_threads: u32,
        spin_us: u32,
        record_into: cpudev_graph,
    }
    cpudev_event_times {
        queued: u64,
        submitted: u64,
        started: u64,
        ended: u64,
    }
    cpudev_memory_options {
        struct_size: u32,
        flags: cpudev_memory_flags,
        placement: cpudev_memory_placement,
        numa_node: u32,
        alignment: usize,
        reserved_page_size: usize,
    }
    cpudev_rect {
        struct_size: u32,
        rank: u32,
        row_size: usize,
        rows: usize,
        slices: usize,
        destination_row_pitch: usize,
        destination_slice_pitch: usize,
        source_row_pitch: usize,
        source_slice_pitch: usize,
    }
}
