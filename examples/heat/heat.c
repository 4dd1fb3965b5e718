/* The heat equation on a plate whose rows are shared out among MPI ranks: `mpirun -n 2 heat`.
 *
 * A rank's device is the CPUs that the launcher gave it. In each step a queue updates the rows that
 * need no neighbour, while the main thread exchanges the halo rows that the other two need. */
#include <inttypes.h>
#include <math.h>
#include <mpi.h>
#include <string.h>

#include "../example.h"

/* The cells that change. Around them is a border that stays at zero. */
enum { ROWS = 500, COLUMNS = 510, STEPS = 100 };

static const double pi = 3.14159265358979323846;
static const double diffusion = 0.2;

typedef double row[COLUMNS + 2];

/* One rank's share. Its own rows are 1 to `rows`; rows 0 and `rows + 1` are halos or the border. */
typedef struct {
  int rows_above;
  int rows;
  int rank_above;
  int rank_below;
  row *now;
  row *next;
} band;

CPUDEV_KERNEL(diffuse, (const double *restrict, now), (double *restrict, next)) {
  const uint64_t pitch = COLUMNS + 2;
  CPUDEV_FOR_EACH_ITEM (x, y) {
    const uint64_t i = y * pitch + x;
    const double around = now[i - pitch] + now[i + pitch] + now[i - 1] + now[i + 1];
    next[i] = now[i] + diffusion * (around - 4 * now[i]);
  }
}

static void submit_rows(cpudev_queue queue, cpudev_kernel kernel, const band *part, int first,
                        int count) {
  const diffuse_arguments arguments = {.now = part->now[0], .next = part->next[0]};
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .rank = 2,
                                .kernel = kernel,
                                .global_offset = {1, (uint64_t)first},
                                .global_size = {COLUMNS, (uint64_t)count},
                                .packed_arguments = &arguments,
                                .packed_size = sizeof arguments};
  check(cpudev_queue_launch(queue, &launch, 0, NULL, NULL));
}

static void pass_row(const double *sent, int to, double *received, int from) {
  MPI_Sendrecv(sent, COLUMNS + 2, MPI_DOUBLE, to, 0, received, COLUMNS + 2, MPI_DOUBLE, from, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void step(cpudev_queue queue, cpudev_kernel kernel, band *part) {
  submit_rows(queue, kernel, part, 2, part->rows - 2);

  pass_row(part->now[1], part->rank_above, part->now[part->rows + 1], part->rank_below);
  pass_row(part->now[part->rows], part->rank_below, part->now[0], part->rank_above);

  submit_rows(queue, kernel, part, 1, 1);
  submit_rows(queue, kernel, part, part->rows, 1);
  /* This thread now joins in whatever is left. */
  check(cpudev_queue_finish(queue));

  row *const done = part->next;
  part->next = part->now;
  part->now = done;
}

/* The plate starts as a standing wave, which keeps its shape and fades by a known factor. */
static double exact(int y, int x, int steps) {
  const double down = 3 * pi / (ROWS + 1);
  const double across = 20 * pi / (COLUMNS + 1);
  const double fading = 1 - 2 * diffusion * (2 - cos(down) - cos(across));
  return pow(fading, steps) * sin(down * y) * sin(across * x);
}

static band make_band(int rank, int ranks) {
  band part = {.rows_above = ROWS * rank / ranks,
               .rank_above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
               .rank_below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
  part.rows = ROWS * (rank + 1) / ranks - part.rows_above;
  part.now = allocate((size_t)part.rows + 2, sizeof(row));
  part.next = allocate((size_t)part.rows + 2, sizeof(row));
  for (int y = 1; y <= part.rows; ++y) {
    for (int x = 1; x <= COLUMNS; ++x) {
      part.now[y][x] = exact(part.rows_above + y, x, 0);
    }
  }
  return part;
}

/* Returns whether the whole plate is right. The checksum is the same however it was shared out. */
static int report(const band *part, int rank) {
  int wrong = 0;
  uint64_t checksum = 0;
  for (int y = 1; y <= part->rows; ++y) {
    for (int x = 1; x <= COLUMNS; ++x) {
      wrong += !(fabs(part->now[y][x] - exact(part->rows_above + y, x, STEPS)) < 1e-12);
      uint64_t bits = 0;
      memcpy(&bits, &part->now[y][x], sizeof bits);
      checksum += bits * (2 * ((uint64_t)(part->rows_above + y) * COLUMNS + (uint64_t)x) + 1);
    }
  }
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &checksum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) {
    printf("After %d steps, %d cells differ from the exact solution. Checksum %016" PRIx64 "\n",
           STEPS, wrong, checksum);
  }
  return wrong == 0;
}

static void print_cpus(cpudev_device device, int rank) {
  size_t size = 0;
  uint32_t *cpus = query_device(device, CPUDEV_DEVICE_INFO_CPU_SET, &size);
  printf("Rank %d has %u thread(s) on CPUs", rank, compute_units(device));
  for (size_t i = 0; i < size / sizeof *cpus; ++i) {
    printf(" %u", cpus[i]);
  }
  printf("\n");
  free(cpus);
}

int main(int argc, char **argv) {
  /* The library has threads, but only this one calls MPI. */
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (provided < MPI_THREAD_FUNNELED || ranks > ROWS / 2) {
    fprintf(stderr, "heat needs an MPI that allows threads, and at most %d ranks\n", ROWS / 2);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }

  const cpudev_device device = cpu_device();
  print_cpus(device, rank);
  const cpudev_queue_options options = {.struct_size = sizeof options,
                                        .flags = CPUDEV_QUEUE_OUT_OF_ORDER};
  cpudev_queue queue;
  check(cpudev_queue_create(device, &options, &queue));
  cpudev_kernel kernel;
  check(cpudev_kernel_create(&diffuse_kernel, NULL, NULL, &kernel));

  band part = make_band(rank, ranks);
  for (int i = 0; i < STEPS; ++i) {
    step(queue, kernel, &part);
  }
  const int is_right = report(&part, rank);

  free(part.now);
  free(part.next);
  check(cpudev_kernel_release(kernel));
  check(cpudev_queue_release(queue));
  MPI_Finalize();
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
