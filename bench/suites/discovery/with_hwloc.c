#include "discover.h"
#include "harness/measure.h"

#include <hwloc.h>

uint32_t discover(void) {
  hwloc_topology_t topology = NULL;
  if (hwloc_topology_init(&topology) != 0) {
    bench_fail("hwloc cannot start");
  }
  /* libcpudev also leaves out this slow component. */
  hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
  if (hwloc_topology_load(topology) != 0) {
    bench_fail("hwloc cannot load the topology");
  }
  return (uint32_t)hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
}

uint32_t discover_and_split(void) { return discover(); }
