// Updates by compare-exchange loops. Work-items add one to a word, or raise it to their id.
#define ID get_global_id(0)

float add_by_result(volatile global float *word) {
  uint seen = as_uint(*word), expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg((volatile global uint *)word, expected, as_uint(as_float(expected) + 1));
  } while (seen != expected);
  return as_float(seen);
}

#define ADD_BY_LOAD(name, space)                                                                   \
  float name(volatile space float *word) {                                                         \
    float seen;                                                                                    \
    do {                                                                                           \
      seen = *word;                                                                                \
    } while (atomic_cmpxchg((volatile space uint *)word, as_uint(seen), as_uint(seen + 1)) !=      \
             as_uint(seen));                                                                       \
    return seen;                                                                                   \
  }
ADD_BY_LOAD(add_by_load, global)
ADD_BY_LOAD(add_locally, local)

void add_by_swap(volatile global float *word, float amount) {
  while ((amount = atomic_xchg(word, atomic_xchg(word, 0.0f) + amount)) != 0.0f) {
  }
}

void raise_to(volatile global float *word, float value) {
  uint seen = as_uint(*word), expected;
  do {
    expected = seen;
    if (as_float(expected) >= value) {
      break;
    }
    seen = atomic_cmpxchg((volatile global uint *)word, expected, as_uint(value));
  } while (seen != expected);
}

// Words 0 to 2 are shared by two work-items in three, and the next 15 by a fifth each.
kernel void updates(global float *words, global float *tickets, global float *fifths) {
  if (ID % 3 != 1) {
    tickets[ID] = add_by_result(words);
    add_by_swap(words + 1, 1);
    raise_to(words + 2, ID);
  }
  fifths[ID] = add_by_load(words + 3 + ID % 5);
  add_by_swap(words + 8 + ID % 5, 1);
  raise_to(words + 13 + ID % 5, ID);
}

kernel void local_updates(global float *words, global float *tickets, global float *fifths) {
  local float counts[5];
  const size_t place = get_local_id(0);
  if (place < 5) {
    counts[place] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  fifths[ID] = add_locally(counts + ID % 5);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (place < 5) {
    add_by_swap(words + place, counts[place]);
  }
}
