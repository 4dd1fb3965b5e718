// The suite's workloads. Each is defined in workloads/, and has its kernel in cl/.
#pragma once

#include "suites/kernels/workload.hpp"

void float_histogram(Job &job);
void generic_helpers(Job &job);
void group_reduce(Job &job);
void group_scan(Job &job);
void half_product(Job &job);
void shuffle_transpose(Job &job);
void subgroup_reduce(Job &job);
void subgroup_scan(Job &job);

inline constexpr Workload workloads[] = {
    {"float_histogram", float_histogram}, {"generic_helpers", generic_helpers},
    {"group_reduce", group_reduce},       {"group_scan", group_scan},
    {"half_product", half_product},       {"shuffle_transpose", shuffle_transpose},
    {"subgroup_reduce", subgroup_reduce}, {"subgroup_scan", subgroup_scan},
};
