cpudev_add_benchmark(graph SOURCES graph.c LIBRARIES bench_commands)
cpudev_add_benchmark(flow_graph SOURCES flow_graph.cpp LIBRARIES bench_axpby PkgConfig::TBB)
