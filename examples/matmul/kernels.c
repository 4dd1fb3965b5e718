/* C = A B, where A has `depth` columns. A work-item is an element of C and a group is a tile of it.
 * The end of one loop over a group's items is a barrier to the next. */
#include <string.h>

#include <cpudev/kernel.h>

enum { TILE = 64 };

typedef struct {
  float b[TILE][TILE];
  float sums[TILE][TILE];
} tiles;

CPUDEV_KERNEL_WITH(CPUDEV_NEEDS(TILE, TILE, 1, sizeof(tiles), 0), matmul, (const float *, a),
                   (const float *, b), (float *, c), (uint64_t, depth)) {
  tiles *local = CPUDEV_STATE->local_memory;
  const uint64_t columns = CPUDEV_STATE->global_size[0];

  CPUDEV_FOR_EACH_GROUP (group) {
    /* A group at the right edge is narrower. The rest of its tile of B stays zero. */
    const uint64_t left = group.begin[0];
    const uint64_t top = group.begin[1];
    memset(local, 0, sizeof *local);

    for (uint64_t front = 0; front < depth; front += TILE) {
      const uint64_t steps = depth - front < TILE ? depth - front : TILE;
      for (uint64_t k = 0; k < steps; ++k) {
        CPUDEV_FOR_EACH_ITEM_IN (group, x) {
          local->b[k][x - left] = b[(front + k) * columns + x];
        }
      }
      for (uint64_t y = top; y < group.end[1]; ++y) {
        for (uint64_t k = 0; k < steps; ++k) {
          const float factor = a[y * depth + front + k];
          for (int x = 0; x < TILE; ++x) {
            local->sums[y - top][x] += factor * local->b[k][x];
          }
        }
      }
    }

    CPUDEV_FOR_EACH_ITEM_IN (group, x, y) {
      c[y * columns + x] = local->sums[y - top][x - left];
    }
  }
}

CPUDEV_LIBRARY(&matmul_kernel)
