/* Heat spreads through a plate. Each NUMA node gets a sub-device and a band of rows, and a graph of
 * two steps, there and back between two grids, is recorded once and replayed.
 *
 * With --per-unit, each compute unit gets a band, which shows the same on a machine of one node. */
#include <string.h>

#include "../example.h"

enum { ROWS = 512, COLUMNS = 512, REPLAYS = 25, MAX_PARTS = 64 };

/* The outermost rows and columns keep their temperature. */
typedef float grid[ROWS + 2][COLUMNS + 2];

typedef struct {
  grid *from;
  grid *to;
  uint64_t first_row;
  uint64_t rows;
} band;

static int32_t warm_rows(void *user, uint64_t begin, uint64_t end) {
  const band *part = user;
  for (uint64_t row = part->first_row + begin; row < part->first_row + end; ++row) {
    for (uint64_t column = 0; column < COLUMNS + 2; ++column) {
      (*part->from)[row][column] = (*part->to)[row][column] =
          (row / 32 + column / 32) % 2 ? 100 : 0;
    }
  }
  return 0;
}

static int32_t step_rows(void *user, uint64_t begin, uint64_t end) {
  const band *part = user;
  for (uint64_t row = part->first_row + begin; row < part->first_row + end; ++row) {
    const float *above = (*part->from)[row - 1];
    const float *here = (*part->from)[row];
    const float *below = (*part->from)[row + 1];
    for (int x = 1; x <= COLUMNS; ++x) {
      (*part->to)[row][x] = (above[x] + below[x] + here[x - 1] + here[x + 1]) / 4;
    }
  }
  return 0;
}

/* Returns the number of parts. A device that does not split that way is its own only part. */
static uint32_t split(cpudev_device device, cpudev_partition_property how, cpudev_device *parts) {
  const cpudev_partition_request request = {sizeof request, 1, &how};
  uint32_t count = 0;
  const cpudev_status status = cpudev_device_partition(device, &request, MAX_PARTS, parts, &count);
  if (status == CPUDEV_ERROR_DEVICE_PARTITION_FAILED) {
    parts[0] = device;
    check(cpudev_device_retain(device));
    return 1;
  }
  check(status);
  return count < MAX_PARTS ? count : MAX_PARTS;
}

/* `there` and `back` must outlive the graph, whose commands point into them. */
static cpudev_graph record(uint32_t count, const cpudev_device *parts, band *there, band *back) {
  cpudev_graph graph;
  check(cpudev_graph_create(&graph));
  const cpudev_queue_options recording = {.struct_size = sizeof recording, .record_into = graph};

  cpudev_queue queues[MAX_PARTS];
  cpudev_event arrived[MAX_PARTS];
  for (uint32_t i = 0; i < count; ++i) {
    check(cpudev_queue_create(parts[i], &recording, &queues[i]));
    check(cpudev_queue_parallel_for(queues[i], there[i].rows, 0, step_rows, &there[i], NULL, 0,
                                    NULL, &arrived[i]));
  }
  for (uint32_t i = 0; i < count; ++i) {
    /* A band reads one row of each neighbour, so it waits for them and for no others. */
    const uint32_t first = i > 0 ? i - 1 : i;
    const uint32_t last = i + 1 < count ? i + 1 : i;
    check(cpudev_queue_parallel_for(queues[i], back[i].rows, 0, step_rows, &back[i], NULL,
                                    last - first + 1, &arrived[first], NULL));
  }
  for (uint32_t i = 0; i < count; ++i) {
    check(cpudev_event_release(arrived[i]));
    check(cpudev_queue_release(queues[i]));
  }
  check(cpudev_graph_finalize(graph));
  return graph;
}

static int count_differences_from_serial(grid *result) {
  grid *grids = allocate(2, sizeof *grids);
  band there = {&grids[0], &grids[1], 1, ROWS};
  band back = {&grids[1], &grids[0], 1, ROWS};
  warm_rows(&there, 0, ROWS);
  for (int replay = 0; replay < REPLAYS; ++replay) {
    step_rows(&there, 0, ROWS);
    step_rows(&back, 0, ROWS);
  }
  int differences = 0;
  for (int row = 1; row <= ROWS; ++row) {
    for (int column = 1; column <= COLUMNS; ++column) {
      differences += (*result)[row][column] != grids[0][row][column];
    }
  }
  free(grids);
  return differences;
}

int main(int argc, char **argv) {
  cpudev_partition_property how = {CPUDEV_PARTITION_BY_AFFINITY_DOMAIN,
                                   CPUDEV_AFFINITY_DOMAIN_NUMA};
  if (argc == 2 && strcmp(argv[1], "--per-unit") == 0) {
    how = (cpudev_partition_property){CPUDEV_PARTITION_EQUALLY, 1};
  } else if (argc != 1) {
    fprintf(stderr, "usage: stencil [--per-unit]\n");
    return 2;
  }
  const cpudev_device device = cpu_device();
  cpudev_device parts[MAX_PARTS];
  const uint32_t count = split(device, how, parts);

  grid *grids = allocate(2, sizeof *grids);
  band there[MAX_PARTS];
  band back[MAX_PARTS];
  for (uint32_t i = 0; i < count; ++i) {
    const uint64_t first_row = 1 + ROWS * i / count;
    const uint64_t rows = 1 + ROWS * (i + 1) / count - first_row;
    there[i] = (band){&grids[0], &grids[1], first_row, rows};
    back[i] = (band){&grids[1], &grids[0], first_row, rows};
    /* A page goes to the node that first writes it, so each part fills its own band. */
    check(cpudev_parallel_for(parts[i], rows, 0, warm_rows, &there[i]));
  }

  const cpudev_graph graph = record(count, parts, there, back);
  cpudev_queue queue;
  check(cpudev_queue_create(device, NULL, &queue));
  const double start = now_ms(device);
  for (int replay = 0; replay < REPLAYS; ++replay) {
    check(cpudev_queue_replay(queue, graph, 0, NULL, NULL));
  }
  check(cpudev_queue_finish(queue));
  printf("%d steps on %u part(s) in %.1f ms\n", 2 * REPLAYS, count, now_ms(device) - start);

  const int differences = count_differences_from_serial(&grids[0]);
  printf("%d cells differ from a serial run\n", differences);

  check(cpudev_queue_release(queue));
  check(cpudev_graph_release(graph));
  for (uint32_t i = 0; i < count; ++i) {
    check(cpudev_device_release(parts[i]));
  }
  free(grids);
  return differences == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
