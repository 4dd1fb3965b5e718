#include "suites/kernels/workload.hpp"

#include <fstream>

const Workload &find_workload(const char *name) {
  for (const auto kind : {algebra_workloads(), group_workloads(), image_workloads(),
                          integer_workloads(), maths_workloads()}) {
    for (const Workload &workload : kind) {
      if (workload.name == name) {
        return workload;
      }
    }
  }
  bench_fail("there is no kernel '%s'; see bench/suites/kernels/cl", name);
}

std::string read_source(const std::string &path) {
  std::string source;
  if (!std::getline(std::ifstream(path), source, '\0')) {
    bench_fail("cannot read %s", path.c_str());
  }
  return source;
}
