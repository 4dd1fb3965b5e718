// images KERNEL FORMAT [on_buffers]: runs cl/KERNEL.cl from one image to another of that format,
// checks the result, and times it from enqueue to finish. The kernels of on_buffers/ do the same
// work without images.
#include "opencl/client.h"
#include "suites/kernels/workload.hpp"

#include <array>

namespace {

using Place = std::array<int, 3>;

struct Format {
  std::string_view name;
  cl_image_format format;
  int channels;
  // What a kernel of on_buffers/ needs to know.
  const char *definitions;
};

constexpr Format formats[] = {
    {"r8",
     {CL_R, CL_UNORM_INT8},
     1,
     "typedef uchar pixel; typedef float colour;\n#define DECODE(p) ((p) * (1 / 255.0f))\n"
     "#define ENCODE(c) convert_uchar_sat_rte((c) * 255)\n"},
    {"rgba8",
     {CL_RGBA, CL_UNORM_INT8},
     4,
     "typedef uchar4 pixel; typedef float4 colour;\n"
     "#define DECODE(p) (convert_float4(p) * (1 / 255.0f))\n"
     "#define ENCODE(c) convert_uchar4_sat_rte((c) * 255)\n"},
    {"r32f",
     {CL_R, CL_FLOAT},
     1,
     "typedef float pixel, colour;\n#define DECODE(p) (p)\n#define ENCODE(c) (c)\n"},
    {"rgba32f",
     {CL_RGBA, CL_FLOAT},
     4,
     "typedef float4 pixel, colour;\n#define DECODE(p) (p)\n#define ENCODE(c) (c)\n"},
};

// One channel of the input, from 0 to 255.
struct Channel {
  double at(Place place) const {
    int index = 0;
    for (int axis = 2; axis >= 0; --axis) {
      index = index * size[axis] + std::clamp(place[axis], 0, size[axis] - 1);
    }
    return values[static_cast<size_t>(index) * spacing];
  }

  double between(double u, double v) const {
    const int x = static_cast<int>(std::floor(u - 0.5)), y = static_cast<int>(std::floor(v - 0.5));
    const auto row = [&](int dy) {
      return std::lerp(at({x, y + dy}), at({x + 1, y + dy}), u - 0.5 - x);
    };
    return std::lerp(row(0), row(1), v - 0.5 - y);
  }

  const uint8_t *values;
  size_t spacing;
  Place size;
};

double blur(const Channel &in, Place at) {
  double sum = 0;
  for (int tap = 0; tap < 25; ++tap) {
    sum += in.at({at[0] + tap % 5 - 2, at[1] + tap / 5 - 2});
  }
  return sum / 25;
}

double enlarge(const Channel &in, Place at) {
  return in.between(0.6 * (at[0] + 0.5), 0.6 * (at[1] + 0.5));
}

double smooth_volume(const Channel &in, Place at) {
  double sum = 0;
  for (int tap = 0; tap < 6; ++tap) {
    Place next = at;
    next[tap / 2] += tap % 2 * 2 - 1;
    sum += in.at(next);
  }
  return sum / 6;
}

double turn(const Channel &in, Place at) {
  const double u = in.size[0] / 2.0, v = in.size[1] / 2.0, x = at[0] + 0.5 - u, y = at[1] + 0.5 - v;
  return in.between(u + 0.96 * x - 0.28 * y, v + 0.28 * x + 0.96 * y);
}

struct Filter {
  std::string_view name;
  double (*reference)(const Channel &, Place);
  Place size{1280, 720, 1};
};

constexpr Filter filters[] = {{"blur", blur},
                              {"blur_at_centres", blur},
                              {"enlarge", enlarge},
                              {"smooth_volume", smooth_volume, {256, 128, 32}},
                              {"turn", turn}};

template <class Row, size_t count>
const Row &row_named(const Row (&rows)[count], const char *name) {
  const Row *row = std::ranges::find(rows, name, &Row::name);
  if (row == std::end(rows)) {
    bench_fail("'%s' is unknown; see bench/suites/images/suite.py", name);
  }
  return *row;
}

struct FilterLaunch {
  void run() const {
    BENCH_CL(clEnqueueNDRangeKernel(client.queue, kernel, size[2] > 1 ? 3 : 2, nullptr, size.data(),
                                    nullptr, 0, nullptr, nullptr));
    BENCH_CL(clFinish(client.queue));
  }

  bench_cl_client client;
  cl_kernel kernel;
  std::array<size_t, 3> size;
};

cl_mem create_image(const FilterLaunch &launch, const Format &format, void *pixels) {
  cl_image_desc desc{};
  desc.image_type = launch.size[2] > 1 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
  desc.image_width = launch.size[0];
  desc.image_height = launch.size[1];
  desc.image_depth = launch.size[2];
  cl_int status = CL_SUCCESS;
  cl_mem image = clCreateImage(launch.client.context, CL_MEM_COPY_HOST_PTR, &format.format, &desc,
                               pixels, &status);
  bench_cl_check(status, "clCreateImage");
  return image;
}

// Floats have the same values as bytes, so that one reference serves both.
template <class T>
void run_and_check(const FilterLaunch &launch, const Filter &filter, const Format &format,
                   bool on_buffers) {

  const auto input = random_values<uint8_t>(
      launch.size[0] * launch.size[1] * launch.size[2] * format.channels, 0, 256);
  std::vector<T> pixels(input.begin(), input.end());
  const size_t bytes = pixels.size() * sizeof(T);
  cl_mem memory = nullptr;
  for (cl_uint index = 0; index < 2; ++index) {
    memory = on_buffers ? bench_cl_buffer(&launch.client, pixels.data(), bytes)
                        : create_image(launch, format, pixels.data());
    BENCH_CL(
        clSetKernelArg(launch.kernel, index, sizeof(cl_mem), static_cast<const void *>(&memory)));
  }
  launch.run();
  const size_t origin[3] = {};
  BENCH_CL(on_buffers
               ? clEnqueueReadBuffer(launch.client.queue, memory, CL_TRUE, 0, bytes, pixels.data(),
                                     0, nullptr, nullptr)
               : clEnqueueReadImage(launch.client.queue, memory, CL_TRUE, origin,
                                    launch.size.data(), 0, 0, pixels.data(), 0, nullptr, nullptr));
  expect(pixels, 0.6, [&](int index) {
    const int pixel = index / format.channels;
    const Place size = filter.size;
    return filter.reference(
        {&input[index % format.channels], static_cast<size_t>(format.channels), size},
        {pixel % size[0], pixel / size[0] % size[1], pixel / size[0] / size[1]});
  });
}

} // namespace

int main(int argc, char **argv) {
  const std::string name = bench_argument(argc, argv, 1);
  const Filter &filter = row_named(filters, name.c_str());
  const Format &format = row_named(formats, bench_argument(argc, argv, 2));
  const bool on_buffers = argc > 3;
  const std::string source =
      on_buffers ? format.definitions + read_source(SUITE_FOLDER "/on_buffers/" + name + ".cl")
                 : read_source(SUITE_FOLDER "/cl/" + name + ".cl");
  FilterLaunch launch{bench_cl_open(), nullptr, {}};
  std::ranges::copy(filter.size, launch.size.begin());
  cl_program program = bench_cl_build(&launch.client, source.c_str());
  BENCH_CL(clCreateKernelsInProgram(program, 1, &launch.kernel, nullptr));
  if (format.format.image_channel_data_type == CL_FLOAT) {
    run_and_check<float>(launch, filter, format, on_buffers);
  } else {
    run_and_check<uint8_t>(launch, filter, format, on_buffers);
  }
  const auto repeat_runs = [](void *what, uint64_t repeats) {
    for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
      static_cast<const FilterLaunch *>(what)->run();
    }
  };
  bench_time("time", repeat_runs, &launch);
}
