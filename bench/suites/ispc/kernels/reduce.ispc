// The sum of each group's values. A gang needs neither local memory nor barriers for it.
#include "tasks.isph"

task void sum_groups(const uniform float values[], uniform float sums[], uniform int n,
                     uniform int group) {
  uniform int groups = (n + group - 1) / group;
  uniform int end = share_begin(groups, taskIndex + 1, taskCount);
  for (uniform int g = share_begin(groups, taskIndex, taskCount); g < end; g++) {
    float sum = 0.0f;
    foreach (i = g * group ... min((g + 1) * group, n)) {
      sum += values[i];
    }
    sums[g] = reduce_add(sum);
  }
}

export void reduce(const uniform float values[], uniform float sums[], uniform int n,
                   uniform int group) {
  launch[task_count()] sum_groups(values, sums, n, group);
}
