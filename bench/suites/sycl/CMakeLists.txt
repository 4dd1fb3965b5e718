# `prepare` builds the programs, with DPC++.
add_dependencies(bench_sycl bench_harness)
