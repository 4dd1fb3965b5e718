// A sparse matrix in compressed rows, times a vector.
__kernel void spmv(int rows, __global const int *starts, __global const int *columns,
                   __global const float *values, __global const float *x, __global float *y) {
  int row = get_global_id(0);
  if (row < rows) {
    float sum = 0.0f;
    for (int j = starts[row]; j < starts[row + 1]; j++) {
      sum += values[j] * x[columns[j]];
    }
    y[row] = sum;
  }
}
