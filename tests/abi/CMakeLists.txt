# scripts/abi builds and runs these. The target only shows them to editors and clang-tidy.
add_library(abi_sources OBJECT EXCLUDE_FROM_ALL client.c kernel.c stored/client.c
  stored/features.c)
target_link_libraries(abi_sources PRIVATE cpudev)
if(TARGET cpudev_opencl)
  target_sources(abi_sources PRIVATE stored/opencl_client.c)
endif()
