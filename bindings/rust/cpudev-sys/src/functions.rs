use crate::types::*;
use std::os::raw::{c_char, c_void};

functions! {
    // status.h
    fn cpudev_status_name(status: cpudev_status) -> *const c_char;
    fn cpudev_error_message() -> *const c_char;

    // version.h
    fn cpudev_version() -> u32;

    // platform.h
    fn cpudev_platform_get(
        capacity: u32, platforms: *mut cpudev_platform, count: *mut u32
    ) -> cpudev_status;
    fn cpudev_platform_get_info(
        platform: cpudev_platform, query: cpudev_platform_info, size: usize, value: *mut c_void,
        size_ret: *mut usize
    ) -> cpudev_status;

    // device.h
    fn cpudev_device_get(
        platform: cpudev_platform, type_: cpudev_device_type, capacity: u32,
        devices: *mut cpudev_device, count: *mut u32
    ) -> cpudev_status;
    fn cpudev_device_retain(device: cpudev_device) -> cpudev_status;
    fn cpudev_device_release(device: cpudev_device) -> cpudev_status;
    fn cpudev_device_create_capped(
        device: cpudev_device, options: *const cpudev_device_options, capped: *mut cpudev_device
    ) -> cpudev_status;
    fn cpudev_device_get_timestamps(
        device: cpudev_device, device_ns: *mut u64, host_ns: *mut u64
    ) -> cpudev_status;

    // query.h
    fn cpudev_platform_list_queries(
        queries: *mut *const cpudev_query, count: *mut u32
    ) -> cpudev_status;
    fn cpudev_device_list_queries(
        queries: *mut *const cpudev_query, count: *mut u32
    ) -> cpudev_status;

    // partition.h
    fn cpudev_device_partition(
        device: cpudev_device, request: *const cpudev_partition_request, capacity: u32,
        parts: *mut cpudev_device, count: *mut u32
    ) -> cpudev_status;
    fn cpudev_device_get_native_handle(
        device: cpudev_device, kind: cpudev_native_kind, native: *mut usize
    ) -> cpudev_status;
    fn cpudev_device_create_with_native_handle(
        platform: cpudev_platform, kind: cpudev_native_kind, native: usize,
        options: *const cpudev_device_options, device: *mut cpudev_device
    ) -> cpudev_status;

    // device_info.h
    fn cpudev_device_get_info(
        device: cpudev_device, query: cpudev_device_info, size: usize, value: *mut c_void,
        size_ret: *mut usize
    ) -> cpudev_status;

    // hardware.h
    fn cpudev_prefetch(address: *const c_void, bytes: usize);
    fn cpudev_device_get_cache_line_size(device: cpudev_device, bytes: *mut u32) -> cpudev_status;
    fn cpudev_device_get_cache_size(device: cpudev_device, bytes: *mut u64) -> cpudev_status;
    fn cpudev_device_get_vector_width(
        device: cpudev_device, type_: cpudev_element_type, elements: *mut u32
    ) -> cpudev_status;
    fn cpudev_device_get_clock_frequency(device: cpudev_device, mhz: *mut u32) -> cpudev_status;

    // target.h
    fn cpudev_select_binary(
        device: cpudev_device, targets: *const *const c_char, count: u32, selected: *mut u32
    ) -> cpudev_status;
    fn cpudev_target_check(device: cpudev_device, target: *const c_char) -> cpudev_status;
    fn cpudev_target_get_name(
        target: *const c_char, size: usize, value: *mut c_void, size_ret: *mut usize
    ) -> cpudev_status;
    fn cpudev_device_enable_amx(device: cpudev_device) -> cpudev_status;

    // parallel_for.h
    fn cpudev_parallel_for(
        device: cpudev_device, count: u64, grain: u64, function: cpudev_range_fn, user: *mut c_void
    ) -> cpudev_status;
    fn cpudev_worker_index() -> u32;
    fn cpudev_fail(message: *const c_char) -> i32;

    // program.h
    fn cpudev_program_load(
        device: cpudev_device, candidates: *const cpudev_binary, count: u32,
        program: *mut cpudev_program
    ) -> cpudev_status;
    fn cpudev_program_load_file(
        device: cpudev_device, path: *const c_char, program: *mut cpudev_program
    ) -> cpudev_status;
    fn cpudev_program_load_memory(
        device: cpudev_device, image: *const c_void, size: usize, program: *mut cpudev_program
    ) -> cpudev_status;
    fn cpudev_program_load_variants(
        device: cpudev_device, stem: *const c_char, program: *mut cpudev_program
    ) -> cpudev_status;
    fn cpudev_program_load_linked(
        device: cpudev_device, tables: *const *const cpudev_library, program: *mut cpudev_program
    ) -> cpudev_status;
    fn cpudev_binary_get_target(
        binary: *const cpudev_binary, size: usize, value: *mut c_void, size_ret: *mut usize
    ) -> cpudev_status;
    fn cpudev_program_retain(program: cpudev_program) -> cpudev_status;
    fn cpudev_program_release(program: cpudev_program) -> cpudev_status;
    fn cpudev_program_get_info(
        program: cpudev_program, query: cpudev_program_info, size: usize, value: *mut c_void,
        size_ret: *mut usize
    ) -> cpudev_status;
    fn cpudev_program_get_kernel(
        program: cpudev_program, name: *const c_char, kernel: *mut cpudev_kernel
    ) -> cpudev_status;
    fn cpudev_program_build(
        device: cpudev_device, source: *const c_char, options: *const c_char,
        program: *mut cpudev_program
    ) -> cpudev_status;
    fn cpudev_build_create(
        device: cpudev_device, desc: *const cpudev_build_desc, build: *mut cpudev_build
    ) -> cpudev_status;
    fn cpudev_build_parse_options(
        options: *const c_char, flags: *mut cpudev_build_flags
    ) -> cpudev_status;
    fn cpudev_build_retain(build: cpudev_build) -> cpudev_status;
    fn cpudev_build_release(build: cpudev_build) -> cpudev_status;
    fn cpudev_build_get_info(
        build: cpudev_build, query: cpudev_build_info, size: usize, value: *mut c_void,
        size_ret: *mut usize
    ) -> cpudev_status;
    fn cpudev_program_load_build(
        device: cpudev_device, build: cpudev_build, program: *mut cpudev_program
    ) -> cpudev_status;
    fn cpudev_platform_clear_build_cache(platform: cpudev_platform) -> cpudev_status;
    fn cpudev_kernel_create(
        desc: *const cpudev_kernel_desc, user: *mut c_void, destroy: cpudev_destructor_fn,
        kernel: *mut cpudev_kernel
    ) -> cpudev_status;
    fn cpudev_kernel_retain(kernel: cpudev_kernel) -> cpudev_status;
    fn cpudev_kernel_release(kernel: cpudev_kernel) -> cpudev_status;
    fn cpudev_kernel_get_info(
        kernel: cpudev_kernel, query: cpudev_kernel_info, size: usize, value: *mut c_void,
        size_ret: *mut usize
    ) -> cpudev_status;
    fn cpudev_kernel_get_parameter_info(
        kernel: cpudev_kernel, index: u32, query: cpudev_parameter_info, size: usize,
        value: *mut c_void, size_ret: *mut usize
    ) -> cpudev_status;

    // launch.h
    fn cpudev_device_launch(device: cpudev_device, launch: *const cpudev_launch) -> cpudev_status;

    // queue.h
    fn cpudev_queue_create(
        device: cpudev_device, options: *const cpudev_queue_options, queue: *mut cpudev_queue
    ) -> cpudev_status;
    fn cpudev_queue_retain(queue: cpudev_queue) -> cpudev_status;
    fn cpudev_queue_release(queue: cpudev_queue) -> cpudev_status;
    fn cpudev_queue_finish(queue: cpudev_queue) -> cpudev_status;

    // command.h
    fn cpudev_queue_launch(
        queue: cpudev_queue, launch: *const cpudev_launch, wait_count: u32,
        wait_list: *const cpudev_event, event: *mut cpudev_event
    ) -> cpudev_status;
    fn cpudev_queue_parallel_for(
        queue: cpudev_queue, count: u64, grain: u64, function: cpudev_range_fn, user: *mut c_void,
        destroy: cpudev_destructor_fn, wait_count: u32, wait_list: *const cpudev_event,
        event: *mut cpudev_event
    ) -> cpudev_status;
    fn cpudev_queue_call(
        queue: cpudev_queue, function: cpudev_host_fn, user: *mut c_void,
        destroy: cpudev_destructor_fn, wait_count: u32, wait_list: *const cpudev_event,
        event: *mut cpudev_event
    ) -> cpudev_status;
    fn cpudev_queue_marker(
        queue: cpudev_queue, wait_count: u32, wait_list: *const cpudev_event,
        event: *mut cpudev_event
    ) -> cpudev_status;
    fn cpudev_queue_barrier(
        queue: cpudev_queue, wait_count: u32, wait_list: *const cpudev_event,
        event: *mut cpudev_event
    ) -> cpudev_status;

    // event.h
    fn cpudev_event_retain(event: cpudev_event) -> cpudev_status;
    fn cpudev_event_release(event: cpudev_event) -> cpudev_status;
    fn cpudev_event_wait(event: cpudev_event) -> cpudev_status;
    fn cpudev_event_wait_for(event: cpudev_event, timeout_ns: u64) -> cpudev_status;
    fn cpudev_may_wait() -> cpudev_bool;
    fn cpudev_event_poll(event: cpudev_event, state: *mut cpudev_event_state) -> cpudev_status;
    fn cpudev_event_get_times(event: cpudev_event, times: *mut cpudev_event_times) -> cpudev_status;
    fn cpudev_event_cancel(event: cpudev_event) -> cpudev_status;
    fn cpudev_event_on_complete(
        event: cpudev_event, function: cpudev_event_fn, user: *mut c_void,
        destroy: cpudev_destructor_fn
    ) -> cpudev_status;
    fn cpudev_event_on_state(
        event: cpudev_event, state: cpudev_event_state, function: cpudev_event_fn,
        user: *mut c_void, destroy: cpudev_destructor_fn
    ) -> cpudev_status;
    fn cpudev_user_event_create(event: *mut cpudev_event) -> cpudev_status;
    fn cpudev_user_event_signal(
        event: cpudev_event, status: cpudev_status, message: *const c_char
    ) -> cpudev_status;

    // graph.h
    fn cpudev_graph_create(graph: *mut cpudev_graph) -> cpudev_status;
    fn cpudev_graph_retain(graph: cpudev_graph) -> cpudev_status;
    fn cpudev_graph_release(graph: cpudev_graph) -> cpudev_status;
    fn cpudev_graph_finalize(graph: cpudev_graph) -> cpudev_status;
    fn cpudev_queue_replay(
        queue: cpudev_queue, graph: cpudev_graph, wait_count: u32, wait_list: *const cpudev_event,
        event: *mut cpudev_event
    ) -> cpudev_status;

    // memory.h
    fn cpudev_memory_allocate(
        device: cpudev_device, size: usize, options: *const cpudev_memory_options,
        pointer: *mut *mut c_void
    ) -> cpudev_status;
    fn cpudev_memory_free(pointer: *mut c_void) -> cpudev_status;
    fn cpudev_memory_get_info(
        pointer: *const c_void, query: cpudev_memory_info, size: usize, value: *mut c_void,
        size_ret: *mut usize
    ) -> cpudev_status;

    // transfer.h
    fn cpudev_device_copy(
        device: cpudev_device, destination: *mut c_void, source: *const c_void, size: usize
    ) -> cpudev_status;
    fn cpudev_queue_copy(
        queue: cpudev_queue, destination: *mut c_void, source: *const c_void, size: usize,
        wait_count: u32, wait_list: *const cpudev_event, event: *mut cpudev_event
    ) -> cpudev_status;
    fn cpudev_device_fill(
        device: cpudev_device, destination: *mut c_void, pattern: *const c_void,
        pattern_size: usize, size: usize
    ) -> cpudev_status;
    fn cpudev_queue_fill(
        queue: cpudev_queue, destination: *mut c_void, pattern: *const c_void, pattern_size: usize,
        size: usize, wait_count: u32, wait_list: *const cpudev_event, event: *mut cpudev_event
    ) -> cpudev_status;
    fn cpudev_device_copy_rect(
        device: cpudev_device, destination: *mut c_void, source: *const c_void,
        rect: *const cpudev_rect
    ) -> cpudev_status;
    fn cpudev_queue_copy_rect(
        queue: cpudev_queue, destination: *mut c_void, source: *const c_void,
        rect: *const cpudev_rect, wait_count: u32, wait_list: *const cpudev_event,
        event: *mut cpudev_event
    ) -> cpudev_status;
    fn cpudev_queue_prefetch(
        queue: cpudev_queue, address: *const c_void, size: usize, wait_count: u32,
        wait_list: *const cpudev_event, event: *mut cpudev_event
    ) -> cpudev_status;

    // trace.h
    fn cpudev_trace_enabled() -> cpudev_bool;
    fn cpudev_trace_flush() -> cpudev_status;
}
