// The ways in which a program handles images and samplers. See image_uses.c for the images.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

constant sampler_t bordered = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

typedef image2d_t picture;

kernel void describe(global int *out, image1d_t line, image1d_buffer_t buffer, image1d_array_t lines,
                     picture plane, write_only image2d_array_t planes, read_write image3d_t volume) {
  const int4 size = get_image_dim(volume);
  const int answers[] = {get_image_width(line), get_image_width(buffer), get_image_array_size(lines),
                         get_image_height(plane), get_image_dim(planes).y, get_image_array_size(planes),
                         get_image_depth(volume), size.x, size.y, size.z, size.w,
                         get_image_channel_order(plane) == CLK_R,
                         get_image_channel_data_type(volume) == CLK_UNSIGNED_INT8};
  out[get_global_id(0)] = answers[get_global_id(0)];
}

__attribute__((noinline)) uint fetch(image2d_t from, sampler_t how, int x) {
  return read_imageui(from, how, (int2)(x, 1)).x;
}

__attribute__((noinline)) int ignore(sampler_t how, image2d_t from, global int *numbers) {
  int sum = 0;
  for (int i = 0; i < numbers[0]; ++i) {
    sum += numbers[i] * i;
  }
  return sum;
}

kernel void helpers(global int *out, image2d_t one, image2d_t other, sampler_t given) {
  const sampler_t own = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  const sampler_t copy = given;
  const int x = get_global_id(0);
  const uint chosen = x % 2 ? fetch(one, copy, x) : fetch(other, bordered, x);
  out[1 + x] = chosen + 256 * fetch(one, own, x - 1) + ignore(bordered, one, out);
}

kernel void calls_kernel(global int *out, image2d_t other, image2d_t one) {
  helpers(out, one, other, bordered);
}

// The second read must see the first write, and the third those of the whole group.
kernel void in_place(global int *out, read_write image2d_t pixels) {
  const int2 at = (int2)(get_global_id(0), 0);
  write_imageui(pixels, at, read_imageui(pixels, at) + 1);
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
  write_imageui(pixels, at, 2 * read_imageui(pixels, at));
  work_group_barrier(CLK_IMAGE_MEM_FENCE);
  out[at.x] = read_imageui(pixels, at ^ (int2)(7, 0)).x;
}

kernel void halves(global int *out, image2d_t from, write_only image2d_t to) {
  const int x = get_global_id(0);
  const half4 colour = read_imageh(from, bordered, (float2)(x + 0.5f, 0));
  write_imageh(to, (int2)(x, 0), (half)1 - colour);
  out[x] = colour.w;
}

#ifndef __CPUDEV__
ushort2 __attribute__((overloadable)) intel_sub_group_block_read_us2(read_only image2d_t, int2);
void __attribute__((overloadable)) intel_sub_group_block_write_us2(write_only image2d_t, int2, ushort2);
#endif

// The block starts one row before the last, and is written to the last.
__attribute__((intel_reqd_sub_group_size(8))) kernel void blocks(global int *out, image2d_t from,
                                                                 write_only image2d_t to) {
  const int start = 16 * get_group_id(0);
  const ushort2 column = intel_sub_group_block_read_us2(from, (int2)(start, 1));
  intel_sub_group_block_write_us2(to, (int2)(start, 2), column);
  out[get_global_id(0)] = column.y;
}
