#include "value.h"

int helper(float angle);

kernel void answer(global int *out) { *out = FROM_HEADER + SUM + helper(*out); }
