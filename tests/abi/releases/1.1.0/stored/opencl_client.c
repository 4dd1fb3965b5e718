/* opencl_client store         writes a program binary of each type, from the sources in this folder
 * opencl_client executable    runs the stored executable
 * opencl_client link          links the stored object and library, and runs the result */
#include "expected.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <string.h>

#define OK(call) EXPECT((call) == CL_SUCCESS)

/* Each has an effect that a binary must keep. */
static const char options[] = "-cl-std=CL3.0 -cl-denorms-are-zero -cl-kernel-arg-info";

static cl_device_id device;
static cl_context context;
static cl_int error;
static unsigned char bytes[1 << 20];

static void CL_CALLBACK print_reason(const char *reason, const void *data, size_t size,
                                     void *user) {
  (void)data, (void)size, (void)user;
  fprintf(stderr, "%s\n", reason);
}

/* Into `bytes`. Returns the size. */
static size_t read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  EXPECT(file != NULL);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  EXPECT(size < sizeof bytes && fclose(file) == 0);
  return size;
}

static cl_program compile(const char *path) {
  const char *source = (const char *)bytes;
  const size_t size = read_file(path);
  cl_program program = clCreateProgramWithSource(context, 1, &source, &size, &error);
  OK(error);
  OK(clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL));
  return program;
}

static cl_program link_programs(const char *how, cl_uint count, const cl_program *inputs) {
  cl_program program = clLinkProgram(context, 0, NULL, how, count, inputs, NULL, NULL, &error);
  OK(error);
  return program;
}

static void store(cl_program program, const char *path) {
  unsigned char *binary = bytes;
  size_t size = 0;
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  EXPECT(size < sizeof bytes);
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  FILE *file = fopen(path, "wb");
  EXPECT(file != NULL);
  EXPECT(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static cl_program restore(const char *path, cl_program_binary_type expected_type) {
  const unsigned char *binary = bytes;
  const size_t size = read_file(path);
  cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &error);
  OK(error);
  cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
  OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL));
  EXPECT(type == expected_type);
  return program;
}

static void run(cl_program program) {
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &error);
  OK(error);
  const size_t global = item_count, local = group_size, one = 1;

  cl_kernel mirror = clCreateKernel(program, "mirror", &error);
  OK(error);
  fill_values();
  OK(clSetKernelArgSVMPointer(mirror, 0, values));
  OK(clSetKernelArg(mirror, 1, group_size * sizeof(cl_int), NULL));
  OK(clSetKernelArg(mirror, 2, sizeof settings, &settings));
  OK(clEnqueueNDRangeKernel(queue, mirror, 1, NULL, &global, &local, 0, NULL, NULL));

  cl_kernel report = clCreateKernel(program, "report", &error);
  OK(error);
  OK(clSetKernelArgSVMPointer(report, 0, &number));
  OK(clEnqueueNDRangeKernel(queue, report, 1, NULL, &one, &one, 0, NULL, NULL));
  OK(clFinish(queue));
  expect_results();

  char name[16];
  OK(clGetKernelArgInfo(mirror, 1, CL_KERNEL_ARG_NAME, sizeof name, name, NULL));
  EXPECT(strcmp(name, "tile") == 0);
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  cl_platform_id platform = NULL;
  OK(clGetPlatformIDs(1, &platform, NULL));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, print_reason, NULL, &error);
  OK(error);

  if (strcmp(argv[1], "store") == 0) {
    cl_program part = compile("parts.cl");
    const cl_program inputs[] = {compile("kernels.cl"), link_programs("-create-library", 1, &part)};
    store(inputs[0], "opencl-object");
    store(inputs[1], "opencl-library");
    store(link_programs(NULL, 2, inputs), "opencl-executable");
  } else if (strcmp(argv[1], "executable") == 0) {
    cl_program program = restore("opencl-executable", CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    run(program);
  } else {
    const cl_program inputs[] = {restore("opencl-object", CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT),
                                 restore("opencl-library", CL_PROGRAM_BINARY_TYPE_LIBRARY)};
    run(link_programs(NULL, 2, inputs));
  }
  return EXIT_SUCCESS;
}
