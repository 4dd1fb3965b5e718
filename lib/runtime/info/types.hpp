// The types that answers have, as the API describes them.
#pragma once

#include "info/answer.hpp"

#include <cpudev/device_info.h>

namespace cpudev::info::types {

template <class T>
constexpr Type<T> plain(const char *name, cpudev_value_kind kind,
                        cpudev_unit unit = CPUDEV_UNIT_NONE) {
  return {{name, nullptr, nullptr, 0, kind, sizeof(T), unit}};
}

template <std::size_t count>
constexpr Type<std::uint32_t> one_of(const char *name, const cpudev_enumerator (&names)[count]) {
  return {
      {name, names, nullptr, count, CPUDEV_VALUE_ENUM, sizeof(std::uint32_t), CPUDEV_UNIT_NONE}};
}

template <std::size_t count>
constexpr Type<std::uint32_t> any_of(const char *name, const cpudev_enumerator (&names)[count]) {
  return {
      {name, names, nullptr, count, CPUDEV_VALUE_FLAGS, sizeof(std::uint32_t), CPUDEV_UNIT_NONE}};
}

template <class T, std::size_t count>
constexpr Type<T> record(const char *name, const cpudev_field (&fields)[count]) {
  return {{name, nullptr, fields, count, CPUDEV_VALUE_RECORD, sizeof(T), CPUDEV_UNIT_NONE}};
}

/// Compiles only if the member has the type that is claimed for it.
template <class Record, class T>
constexpr cpudev_field field(const char *name, T Record::*, const Type<T> &type,
                             std::size_t offset) {
  return {name, &type.description, offset};
}

#define FIELD(Record, member, type) field(#member, &Record::member, type, offsetof(Record, member))
#define NUMBER(T, unit) plain<T>(#T, CPUDEV_VALUE_UNSIGNED, CPUDEV_UNIT_##unit)

inline constexpr auto boolean = plain<cpudev_bool>("cpudev_bool", CPUDEV_VALUE_BOOL);
inline constexpr auto text = plain<char>("char", CPUDEV_VALUE_STRING);
inline constexpr auto platform_handle =
    plain<cpudev_platform>("cpudev_platform", CPUDEV_VALUE_HANDLE);
inline constexpr auto device_handle = plain<cpudev_device>("cpudev_device", CPUDEV_VALUE_HANDLE);

inline constexpr auto u32 = NUMBER(uint32_t, NONE);
inline constexpr auto u64 = NUMBER(uint64_t, NONE);
inline constexpr auto usize = NUMBER(size_t, NONE);
inline constexpr auto bytes32 = NUMBER(uint32_t, BYTES);
inline constexpr auto bytes64 = NUMBER(uint64_t, BYTES);
inline constexpr auto usize_bytes = NUMBER(size_t, BYTES);
inline constexpr auto bits = NUMBER(uint32_t, BITS);
inline constexpr auto megahertz = NUMBER(uint32_t, MEGAHERTZ);
inline constexpr auto nanoseconds = NUMBER(size_t, NANOSECONDS);
inline constexpr auto microseconds32 = NUMBER(uint32_t, MICROSECONDS);
inline constexpr auto microseconds64 = NUMBER(uint64_t, MICROSECONDS);
inline constexpr auto cpu_number = NUMBER(uint32_t, CPU);
inline constexpr auto code = NUMBER(uint32_t, CODE);
inline constexpr auto position = NUMBER(uint32_t, INDEX);

inline constexpr cpudev_enumerator device_type_names[] = {
    {"default", CPUDEV_DEVICE_TYPE_DEFAULT, 0}, {"all", CPUDEV_DEVICE_TYPE_ALL, 0},
    {"cpu", CPUDEV_DEVICE_TYPE_CPU, 0},         {"gpu", CPUDEV_DEVICE_TYPE_GPU, 0},
    {"fpga", CPUDEV_DEVICE_TYPE_FPGA, 0},       {"mca", CPUDEV_DEVICE_TYPE_MCA, 0},
    {"vpu", CPUDEV_DEVICE_TYPE_VPU, 0},
};
inline constexpr auto device_type = one_of("cpudev_device_type", device_type_names);

inline constexpr cpudev_enumerator architecture_names[] = {
    {"unknown", CPUDEV_ARCHITECTURE_UNKNOWN, 0},
    {"x86_64", CPUDEV_ARCHITECTURE_X86_64, 0},
    {"aarch64", CPUDEV_ARCHITECTURE_AARCH64, 0},
    {"intel_cpu_spr", CPUDEV_ARCHITECTURE_INTEL_CPU_SPR, 0},
    {"intel_cpu_gnr", CPUDEV_ARCHITECTURE_INTEL_CPU_GNR, 0},
    {"intel_cpu_dmr", CPUDEV_ARCHITECTURE_INTEL_CPU_DMR, 0},
};
inline constexpr auto architecture = one_of("cpudev_architecture", architecture_names);

inline constexpr cpudev_enumerator thread_limit_names[] = {
    {"none", CPUDEV_THREAD_LIMIT_NONE, 0},
    {"affinity", CPUDEV_THREAD_LIMIT_AFFINITY, 0},
    {"cgroup_cpuset", CPUDEV_THREAD_LIMIT_CGROUP_CPUSET, 0},
    {"cpus_setting", CPUDEV_THREAD_LIMIT_CPUS_SETTING, 0},
    {"num_threads_setting", CPUDEV_THREAD_LIMIT_NUM_THREADS_SETTING, 0},
    {"cgroup_quota", CPUDEV_THREAD_LIMIT_CGROUP_QUOTA, 0},
    {"onetbb", CPUDEV_THREAD_LIMIT_ONETBB, 0},
    {"cgroup_pids", CPUDEV_THREAD_LIMIT_CGROUP_PIDS, 0},
    {"rlimit_nproc", CPUDEV_THREAD_LIMIT_RLIMIT_NPROC, 0},
    {"partition", CPUDEV_THREAD_LIMIT_PARTITION, 0},
    {"max_threads", CPUDEV_THREAD_LIMIT_MAX_THREADS, 0},
    {"library", CPUDEV_THREAD_LIMIT_LIBRARY, 0},
};
inline constexpr auto thread_limit = one_of("cpudev_thread_limit", thread_limit_names);

inline constexpr cpudev_enumerator progress_names[] = {
    {"concurrent", CPUDEV_PROGRESS_CONCURRENT, 0},
    {"parallel", CPUDEV_PROGRESS_PARALLEL, 0},
    {"weakly_parallel", CPUDEV_PROGRESS_WEAKLY_PARALLEL, 0},
};
inline constexpr auto progress = one_of("cpudev_progress", progress_names);

inline constexpr cpudev_enumerator execution_capabilities_names[] = {
    {"kernel", CPUDEV_EXECUTION_KERNEL, 0},
    {"native_kernel", CPUDEV_EXECUTION_NATIVE_KERNEL, 0},
};
inline constexpr auto execution_capabilities =
    any_of("cpudev_execution_capabilities", execution_capabilities_names);

inline constexpr cpudev_enumerator queue_flags_names[] = {
    {"out_of_order", CPUDEV_QUEUE_OUT_OF_ORDER, 0},
    {"profiling", CPUDEV_QUEUE_PROFILING, 0},
    {"calls_may_wait", CPUDEV_QUEUE_CALLS_MAY_WAIT, 0},
};
inline constexpr auto queue_flags = any_of("cpudev_queue_flags", queue_flags_names);

inline constexpr cpudev_enumerator partition_scheme_names[] = {
    {"equally", CPUDEV_PARTITION_EQUALLY, 0},
    {"by_counts", CPUDEV_PARTITION_BY_COUNTS, 0},
    {"by_affinity_domain", CPUDEV_PARTITION_BY_AFFINITY_DOMAIN, 0},
    {"by_core_kind", CPUDEV_PARTITION_BY_CORE_KIND, 0},
};
inline constexpr auto partition_scheme = one_of("cpudev_partition_scheme", partition_scheme_names);

inline constexpr cpudev_enumerator affinity_domain_names[] = {
    {"numa", CPUDEV_AFFINITY_DOMAIN_NUMA, 0},
    {"l4_cache", CPUDEV_AFFINITY_DOMAIN_L4_CACHE, 0},
    {"l3_cache", CPUDEV_AFFINITY_DOMAIN_L3_CACHE, 0},
    {"l2_cache", CPUDEV_AFFINITY_DOMAIN_L2_CACHE, 0},
    {"l1_cache", CPUDEV_AFFINITY_DOMAIN_L1_CACHE, 0},
    {"next_partitionable", CPUDEV_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0},
};
inline constexpr auto affinity_domain = any_of("cpudev_affinity_domain", affinity_domain_names);

inline constexpr cpudev_enumerator fp_config_names[] = {
    {"denorm", CPUDEV_FP_DENORM, 0},
    {"inf_nan", CPUDEV_FP_INF_NAN, 0},
    {"round_to_nearest", CPUDEV_FP_ROUND_TO_NEAREST, 0},
    {"round_to_zero", CPUDEV_FP_ROUND_TO_ZERO, 0},
    {"round_to_inf", CPUDEV_FP_ROUND_TO_INF, 0},
    {"fma", CPUDEV_FP_FMA, 0},
    {"soft_float", CPUDEV_FP_SOFT_FLOAT, 0},
    {"correctly_rounded_divide_sqrt", CPUDEV_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 0},
};
inline constexpr auto fp_config = any_of("cpudev_fp_config", fp_config_names);

inline constexpr cpudev_enumerator memory_orders_names[] = {
    {"relaxed", CPUDEV_MEMORY_ORDER_RELAXED, 0}, {"acquire", CPUDEV_MEMORY_ORDER_ACQUIRE, 0},
    {"release", CPUDEV_MEMORY_ORDER_RELEASE, 0}, {"acq_rel", CPUDEV_MEMORY_ORDER_ACQ_REL, 0},
    {"seq_cst", CPUDEV_MEMORY_ORDER_SEQ_CST, 0},
};
inline constexpr auto memory_orders = any_of("cpudev_memory_orders", memory_orders_names);

inline constexpr cpudev_enumerator memory_scopes_names[] = {
    {"work_item", CPUDEV_MEMORY_SCOPE_WORK_ITEM, 0},
    {"sub_group", CPUDEV_MEMORY_SCOPE_SUB_GROUP, 0},
    {"work_group", CPUDEV_MEMORY_SCOPE_WORK_GROUP, 0},
    {"device", CPUDEV_MEMORY_SCOPE_DEVICE, 0},
    {"system", CPUDEV_MEMORY_SCOPE_SYSTEM, 0},
};
inline constexpr auto memory_scopes = any_of("cpudev_memory_scopes", memory_scopes_names);

inline constexpr cpudev_enumerator element_type_names[] = {
    {"i8", CPUDEV_ELEMENT_I8, 0},   {"u8", CPUDEV_ELEMENT_U8, 0},
    {"i16", CPUDEV_ELEMENT_I16, 0}, {"u16", CPUDEV_ELEMENT_U16, 0},
    {"i32", CPUDEV_ELEMENT_I32, 0}, {"u32", CPUDEV_ELEMENT_U32, 0},
    {"i64", CPUDEV_ELEMENT_I64, 0}, {"u64", CPUDEV_ELEMENT_U64, 0},
    {"f16", CPUDEV_ELEMENT_F16, 0}, {"f32", CPUDEV_ELEMENT_F32, 0},
    {"f64", CPUDEV_ELEMENT_F64, 0}, {"bf16", CPUDEV_ELEMENT_BF16, 0},
};
inline constexpr auto element_type = one_of("cpudev_element_type", element_type_names);

inline constexpr cpudev_enumerator mem_cache_type_names[] = {
    {"none", CPUDEV_MEM_CACHE_NONE, 0},
    {"read_only", CPUDEV_MEM_CACHE_READ_ONLY, 0},
    {"read_write", CPUDEV_MEM_CACHE_READ_WRITE, 0},
};
inline constexpr auto mem_cache_type = one_of("cpudev_mem_cache_type", mem_cache_type_names);

inline constexpr cpudev_enumerator local_mem_type_names[] = {
    {"none", CPUDEV_LOCAL_MEM_NONE, 0},
    {"local", CPUDEV_LOCAL_MEM_LOCAL, 0},
    {"global", CPUDEV_LOCAL_MEM_GLOBAL, 0},
};
inline constexpr auto local_mem_type = one_of("cpudev_local_mem_type", local_mem_type_names);

inline constexpr cpudev_enumerator usm_access_names[] = {
    {"access", CPUDEV_USM_ACCESS, 0},
    {"atomic_access", CPUDEV_USM_ATOMIC_ACCESS, 0},
    {"concurrent_access", CPUDEV_USM_CONCURRENT_ACCESS, 0},
    {"atomic_concurrent_access", CPUDEV_USM_ATOMIC_CONCURRENT_ACCESS, 0},
};
inline constexpr auto usm_access = any_of("cpudev_usm_access", usm_access_names);

inline constexpr cpudev_enumerator cache_kind_names[] = {
    {"unified", CPUDEV_CACHE_UNIFIED, 0},
    {"data", CPUDEV_CACHE_DATA, 0},
    {"instruction", CPUDEV_CACHE_INSTRUCTION, 0},
};
inline constexpr auto cache_kind = one_of("cpudev_cache_kind", cache_kind_names);

inline constexpr cpudev_field partition_property_fields[] = {
    FIELD(cpudev_partition_property, scheme, partition_scheme),
    FIELD(cpudev_partition_property, value, u32),
};
inline constexpr auto partition_property =
    record<cpudev_partition_property>("cpudev_partition_property", partition_property_fields);

inline constexpr cpudev_field matrix_combination_fields[] = {
    FIELD(cpudev_matrix_combination, max_m, u32),
    FIELD(cpudev_matrix_combination, max_n, u32),
    FIELD(cpudev_matrix_combination, max_k, u32),
    FIELD(cpudev_matrix_combination, m, u32),
    FIELD(cpudev_matrix_combination, n, u32),
    FIELD(cpudev_matrix_combination, k, u32),
    FIELD(cpudev_matrix_combination, a_type, element_type),
    FIELD(cpudev_matrix_combination, b_type, element_type),
    FIELD(cpudev_matrix_combination, c_type, element_type),
    FIELD(cpudev_matrix_combination, d_type, element_type),
};
inline constexpr auto matrix_combination =
    record<cpudev_matrix_combination>("cpudev_matrix_combination", matrix_combination_fields);

inline constexpr cpudev_field cache_fields[] = {
    FIELD(cpudev_cache, level, u32),
    FIELD(cpudev_cache, kind, cache_kind),
    FIELD(cpudev_cache, size, bytes64),
    FIELD(cpudev_cache, line_size, bytes32),
    FIELD(cpudev_cache, ways, u32),
    FIELD(cpudev_cache, cpu_count, u32),
    FIELD(cpudev_cache, first_cpu, cpu_number),
};
inline constexpr auto cache = record<cpudev_cache>("cpudev_cache", cache_fields);

inline constexpr cpudev_field numa_node_fields[] = {
    FIELD(cpudev_numa_node, os_index, u32),
    FIELD(cpudev_numa_node, cpu_count, u32),
    FIELD(cpudev_numa_node, size, bytes64),
};
inline constexpr auto numa_node = record<cpudev_numa_node>("cpudev_numa_node", numa_node_fields);

inline constexpr cpudev_field core_kind_fields[] = {
    FIELD(cpudev_core_kind, efficiency, u32),
    FIELD(cpudev_core_kind, cpu_count, u32),
    FIELD(cpudev_core_kind, max_mhz, megahertz),
};
inline constexpr auto core_kind = record<cpudev_core_kind>("cpudev_core_kind", core_kind_fields);

inline constexpr cpudev_field cpu_fields[] = {
    FIELD(cpudev_cpu, os_index, cpu_number), FIELD(cpudev_cpu, package, position),
    FIELD(cpudev_cpu, core, position),       FIELD(cpudev_cpu, core_kind, position),
    FIELD(cpudev_cpu, numa_node, position),  FIELD(cpudev_cpu, l1i_cache, position),
    FIELD(cpudev_cpu, l1_cache, position),   FIELD(cpudev_cpu, l2_cache, position),
    FIELD(cpudev_cpu, l3_cache, position),   FIELD(cpudev_cpu, l4_cache, position),
};
inline constexpr auto cpu = record<cpudev_cpu>("cpudev_cpu", cpu_fields);

#undef NUMBER
#undef FIELD

} // namespace cpudev::info::types
