// Each kernel gives every work-item a result, which generic_pointers.c works out again.
#define GROUP 22
#define KEPT __attribute__((noinline))
#define ALIGNED __attribute__((aligned(8)))

int space_of(int *p) {
  return (to_private(p) ? 1 : 0) + (to_global(p) ? 2 : 0) + (to_local(p) ? 4 : 0) +
         (get_fence((const int *)p) == CLK_LOCAL_MEM_FENCE ? 8 : 0);
}

KEPT int *mix_into(int *to, const volatile int *from, int count) {
  for (int i = 0; i < count; ++i) {
    to[i] = to[i] * 31 + from[i] * (i + 3) + (to[i] >> 4 ^ from[i] << 2);
  }
  return to + 1;
}

typedef struct {
  int *first, *second;
} pair;

KEPT int weigh(const pair *both) {
  return both->first[0] * 7 + both->second[1] * 11 + (both->first[1] ^ both->second[0]) * 13;
}

#define ARRAYS                                                                                     \
  const int id = get_global_id(0), place = get_local_id(0);                                        \
  ALIGNED local int tile[2 * GROUP];                                                               \
  ALIGNED int own[2] = {id, 2 * id};                                                                 \
  local int *shared = tile + 2 * place;                                                            \
  global int *buffer = data + 2 * id;                                                              \
  shared[0] = id + 100, shared[1] = 5, buffer[0] = id + 200, buffer[1] = 6;

kernel void known(global int *out, global int *data, local int *scratch) {
  ARRAYS
  const int a = *mix_into(own, shared, 2), b = *mix_into(shared, buffer, 2);
  const int c = *mix_into(buffer, own, 2);
  const pair both = {own, buffer};
  out[id] = (a + b + c + weigh(&both)) % 4096 * 4096 + space_of(own) + 16 * space_of(shared) +
            256 * space_of(buffer);
}

kernel void chosen(global int *out, global int *data, local int *scratch) {
  ARRAYS
  scratch[place] = id + 300;
  int *const choices[] = {own, shared, buffer, scratch + place, own + 1, NULL};
  int *p = choices[id % 6];
#ifdef WAITS
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  if (p != NULL) {
    mix_into(p, own + 1, 1);
  }
  const int value = to_private(p) ? *to_private(p)
                    : to_local(p) ? *to_local(p)
                    : to_global(p) ? *to_global(p)
                                   : -1;
  // An integer keeps the address, and so the space.
  out[id] = value * 16 + (p ? space_of((int *)(uintptr_t)p) : 0);
}

kernel void builtins(global int *out, global int *data, local int *scratch) {
  ARRAYS
  int *p = id % 3 == 0 ? (int *)own : id % 3 == 1 ? (int *)shared : (int *)buffer;
  vstore2(vload2(0, p).yx + 1, 0, p);
  int sum = p[0] * 1000 + p[1];
  sum += frexp(48.0f, p) == 0.75f ? p[0] : -1;
  sum += remquo((float2)(7, 9), (float2)(2, 3), (int2 *)p).x == -1 ? p[1] : -1;
  sum += fract(2.25f, (float *)p) == 0.25f ? (int)*(float *)p : -1;
  vstore_half(3.0f, 1, (half *)p);
  sum += (int)vload_half(1, (const half *)p);

  atomic_int *word = id % 2 ? (atomic_int *)shared : (atomic_int *)buffer;
  atomic_store(word, 40);
  int expected = atomic_fetch_add(word, 2) + 2;
  sum += atomic_compare_exchange_strong(word, &expected, 50) ? atomic_load(word) : -1;

  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  event_t copy = async_work_group_copy(scratch, data + 2 * (id - place), 1, 0);
  wait_group_events(1, &copy);
  out[id] = sum + scratch[0];
}
