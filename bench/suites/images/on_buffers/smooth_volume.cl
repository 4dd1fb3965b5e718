// The mean of a voxel's six neighbours.
#define AT(i, j, k) ((k) * size.y + (j)) * size.x + (i)

kernel void smooth_volume(global const pixel *in, global pixel *out) {
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  const int3 size = (int3)(get_global_size(0), get_global_size(1), get_global_size(2));
  colour sum = 0;
  for (int step = -1; step <= 1; step += 2) {
    sum += DECODE(in[AT(clamp(x + step, 0, size.x - 1), y, z)]) +
           DECODE(in[AT(x, clamp(y + step, 0, size.y - 1), z)]) +
           DECODE(in[AT(x, y, clamp(z + step, 0, size.z - 1))]);
  }
  out[AT(x, y, z)] = ENCODE(sum * (1 / 6.0f));
}
