// Each kernel stores, for each work-item, the line of a check that fails.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define ITEMS 100
#define GROUP 40

typedef struct {
  int failures[ITEMS];
  // The numbers from 0.
  half counted[4 * ITEMS];
  half scratch[4 * ITEMS];
} Memory;

#define CHECK(condition) m->failures[id] = (condition) ? m->failures[id] : __LINE__
#define CHECK_ALL(one, other) CHECK(all((one) == (other)))

kernel void moves(global Memory *m) {
  const int id = get_global_id(0);
  const half x = m->counted[id], one = m->counted[1];
  CHECK(m->counted[id * 37 % 400] == id * 37 % 400 && m->counted[399 - id] == 399 - id);
  const half4 four = vload4(id, m->counted);
  CHECK_ALL(four, 4 * x + (half4)(0, 1, 2, 3));
  CHECK_ALL(vload3(id, m->counted), 3 * x + (half3)(0, 1, 2));
  CHECK(vload16(0, m->counted + id).sf == x + 15 && four[id % 4] == 4 * id + id % 4);
  CHECK_ALL(shuffle(four, (ushort2)(id, 3)), (half2)(4 * id + id % 4, four.w));
  CHECK_ALL(shuffle2(four, -four, (ushort4)(7, 0, 4, 1)), (half4)(-four.w, four.x, -four.x, four.y));
  CHECK_ALL(select(four, -four, (short4)(0, -1, 1, -1)), four * (half4)(1, -1, 1, -1));
  CHECK(bitselect(x, -one, -0.0h) == -x && as_ushort(one) == 0x3c00);
  CHECK_ALL(as_half2(as_uint(four.lo) >> 16), (half2)(four.y, 0));
  if (id % 3 == 0) {
    vstore3(four.zyx, id, m->scratch);
    CHECK(m->scratch[3 * id] == 4 * id + 2 && vload_half(3 * id + 2, m->scratch) == 4 * id);
  }
  half table[8];
  for (int i = 0; i < 8; ++i) {
    table[(i + id) % 8] = i * one;
  }
  CHECK(table[id % 5] == (id % 5 - id + 800) % 8);
}

typedef struct {
  half weight;
  half2 place;
} Point;

__attribute__((noinline)) Point moved(Point point, half step) {
  point.place += step;
  return point;
}

kernel void computes(global Memory *m) {
  const int id = get_global_id(0);
  const half x = m->counted[id], one = m->counted[1];
  // Each addition rounds, so the sum stops at 2048.
  half sum = 2000;
  for (int i = 0; i < id; ++i) {
    sum += one;
  }
  CHECK(sum == min(2000 + id, 2048));
  CHECK(mad(x, 2.0h, one) == 2 * id + 1 && x * x + one == (half)(id * id + 1));
  CHECK(mix(x, x + 2, 0.5h) == id + 1 && smoothstep(x, x + 2, x + 1) == 0.5h);
  CHECK(dot((half4)(x, 1, 2, 3), (half4)one) == id + 6 && length((half2)(300, 400) * one) == 500);
  CHECK_ALL(cross((half3)(x, 0, 0), (half3)(0, one, 0)), (half3)(0, 0, x));
  CHECK_ALL(fmax((half2)(x, -1), one), (half2)(max(id, 1), 1));
  CHECK_ALL(ldexp((half8)x, 2), (half8)(4 * x));
  CHECK_ALL(moved((Point){one, (half2)(x, 0)}, one).place, (half2)(x + 1, 1));
  global half2 *whole = (global half2 *)m->scratch + id;
  CHECK(modf((half2)(x + 0.25h), whole).y == 0.25h && (*whole).y == x);
  CHECK(fract((half2)(x + 1.5h), whole).x == 0.5h && (*whole).x == x + 1);
  CHECK(HALF_MAX * one == 65504 && one + HALF_EPSILON > 1 && M_PI_H * one == 3.140625f);
  CHECK(__builtin_isnormal(x * HALF_MIN / 8) == (id >= 8));
}

kernel void shares(global Memory *m) {
  const int id = get_global_id(0), place = get_local_id(0), size = get_local_size(0);
  const int first = id - place, rank = get_sub_group_local_id(), peers = get_sub_group_size();
  const half x = m->counted[id], one = m->counted[1];
  local half tile[GROUP];
  event_t copied = async_work_group_strided_copy(tile, m->counted + 2 * first, size, 2, 0);
  wait_group_events(1, &copied);
  CHECK(tile[size - 1 - place] == 2 * (first + size - 1 - place));
  copied = async_work_group_copy(m->scratch + first, tile, size, 0);
  wait_group_events(1, &copied);
  CHECK(m->scratch[id] == 2 * x);

  CHECK(work_group_reduce_add(one) == size);
  CHECK(work_group_scan_exclusive_add(one) == place);
  CHECK(work_group_reduce_min(x) == first);
  CHECK(work_group_broadcast(x, 3) == first + 3);
  CHECK(sub_group_scan_inclusive_add(one) == rank + 1);
  CHECK(sub_group_reduce_max(x) == id - rank + peers - 1);
  CHECK(sub_group_shuffle(x, peers - 1 - rank) == id + peers - 1 - 2 * rank);
  CHECK_ALL(sub_group_broadcast((half2)(x, one), 0), (half2)(id - rank, 1));
  if (rank % 2 == 1) {
    CHECK(sub_group_non_uniform_reduce_add(one) == peers / 2);
  }
}
