// What kernels.cl calls, so that there is something to link.
typedef struct {
  int bias;
  float2 sides;
} settings;

constant int weights[] = {1, 10, 100, 1000};

int weigh(int value, settings given) {
  return mad24(value, weights[value % 4], given.bias) +
         convert_int_rte(hypot(given.sides.x, given.sides.y));
}
