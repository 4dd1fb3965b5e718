// A sparse matrix in compressed rows, times a vector. A gang runs along one row, so only `x` is
// gathered.
#include "tasks.isph"

task void multiply_rows(uniform int rows, const uniform int starts[], const uniform int columns[],
                        const uniform float values[], const uniform float x[], uniform float y[]) {
  uniform int end = share_begin(rows, taskIndex + 1, taskCount);
  for (uniform int row = share_begin(rows, taskIndex, taskCount); row < end; row++) {
    float sum = 0.0f;
    foreach (j = starts[row] ... starts[row + 1]) {
      sum += values[j] * x[columns[j]];
    }
    y[row] = reduce_add(sum);
  }
}

export void spmv(uniform int rows, const uniform int starts[], const uniform int columns[],
                 const uniform float values[], const uniform float x[], uniform float y[]) {
  launch[task_count()] multiply_rows(rows, starts, columns, values, x, y);
}
