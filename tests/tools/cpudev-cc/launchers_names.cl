typedef struct cell {
  FIELD value;
} cell_t;

typedef struct {
  float red;
} color;
typedef color shade;

typedef struct {
  int unnamed;
} pair[2];

struct pixel {
  color color;
  int int32_t, class, SIZE_MAX;
  union {
    int class_;
    long long wide;
  };
};

kernel void KERNEL(int color, shade tint, cell_t cell, global pair *pairs, global struct pixel *out,
                   int int32_t, int class, int class_, int cpudev_where, int cpudev_arguments) {}
