// What the kernels that groups.h runs have in common. Each stores one number for each work-item,
// and may choose it by `which`.
#define TEST(name) kernel void name(global uint *restrict out, int which)

#define LANE get_sub_group_local_id()
#define PLACE ((uint)get_local_linear_id())
#define ITEM get_global_linear_id()
#define GROUP_ITEMS ((uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)))

uint seed(void) {
  const uint mixed = (ITEM + 1) * 2654435761U;
  return (mixed ^ mixed >> 15) * 2246822519U >> 3;
}
