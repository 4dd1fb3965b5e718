/* Blurs a PNG with the best build of a kernel for this CPU, and checks it against a plain loop. */
#include <getopt.h>

#include "../example.h"
#include "image.h"
#include "reference.h"

enum { RUNS = 5 };

CPUDEV_DECLARE_VARIANTS(blur_kernels);

static void print_device(cpudev_device device) {
  size_t size = 0;
  char *name = query_device(device, CPUDEV_DEVICE_INFO_NAME, &size);
  printf("Device      %s, %u compute unit(s)\n", name != NULL ? name : "an unnamed CPU",
         compute_units(device));
  free(name);
}

static cpudev_kernel load_best_kernel(cpudev_device device) {
  cpudev_program program;
  check(cpudev_program_load_linked(device, blur_kernels_variants, &program));

  char target[1024];
  check(cpudev_program_get_info(program, CPUDEV_PROGRAM_INFO_TARGET, sizeof target, target, NULL));
  int variants = 0;
  while (blur_kernels_variants[variants] != NULL) {
    ++variants;
  }
  printf("Variant     %s, the best of %d for this CPU\n", target, variants);

  cpudev_kernel kernel;
  check(cpudev_program_get_kernel(program, "blur", &kernel));
  check(cpudev_program_release(program));
  return kernel;
}

static cpudev_event_times run(cpudev_queue queue, cpudev_kernel kernel, image input, image output) {
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(input.samples),
                                       CPUDEV_ARGUMENT(output.samples),
                                       CPUDEV_ARGUMENT(input.width), CPUDEV_ARGUMENT(input.height)};
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = kernel,
                                .global_size = {input.height},
                                .local_size = {4},
                                .arguments = arguments,
                                .argument_count = sizeof arguments / sizeof *arguments};
  cpudev_event event;
  cpudev_event_times times;
  check(cpudev_queue_launch(queue, &launch, 0, NULL, &event));
  check(cpudev_event_wait(event));
  check(cpudev_event_get_times(event, &times));
  check(cpudev_event_release(event));
  return times;
}

static void blur_on_device(cpudev_device device, image input, image output) {
  const cpudev_kernel kernel = load_best_kernel(device);
  const cpudev_queue_options options = {.struct_size = sizeof options,
                                        .flags = CPUDEV_QUEUE_PROFILING};
  cpudev_queue queue;
  check(cpudev_queue_create(device, &options, &queue));

  /* The first run also starts the threads and gets the output's pages from the system. */
  const cpudev_event_times first = run(queue, kernel, input, output);
  cpudev_event_times best = first;
  for (int i = 1; i < RUNS; ++i) {
    const cpudev_event_times times = run(queue, kernel, input, output);
    if (times.ended - times.started < best.ended - best.started) {
      best = times;
    }
  }
  printf("Kernel      %.2f ms, starting %.1f us after it was queued (best of %d; first %.2f ms)\n",
         (double)(best.ended - best.started) / 1e6, (double)(best.started - best.queued) / 1e3,
         RUNS, (double)(first.ended - first.started) / 1e6);

  check(cpudev_queue_release(queue));
  check(cpudev_kernel_release(kernel));
}

static size_t count_errors(cpudev_device device, image input, image output) {
  const image expected = image_create(input.width, input.height);
  const double start = now_ms(device);
  blur_plainly(input, expected);
  printf("Plain loop  %.2f ms, on one core\n", now_ms(device) - start);
  const size_t wrong = count_wrong_samples(output, expected);
  free(expected.samples);
  return wrong;
}

int main(int argc, char **argv) {
  const char *output_path = "blurred.png";
  int option = 0;
  while ((option = getopt(argc, argv, "o:")) == 'o') {
    output_path = optarg;
  }
  if (option != -1 || argc - optind > 1) {
    fprintf(stderr, "usage: blur [-o OUTPUT.png] [IMAGE.png]\n");
    return 2;
  }
  const char *input_path = argv[optind];

  const cpudev_device device = cpu_device();
  const image input = input_path != NULL ? image_read(input_path) : image_generate(1920, 1080);
  const image output = image_create(input.width, input.height);
  printf("Image       %s, %u x %u\n", input_path != NULL ? input_path : "generated", input.width,
         input.height);
  print_device(device);
  blur_on_device(device, input, output);

  const size_t wrong = count_errors(device, input, output);
  if (wrong == 0) {
    image_write(output, output_path);
    printf("Result      matches the plain loop; written to %s\n", output_path);
  } else {
    fprintf(stderr, "blur: %zu samples differ from the plain loop's\n", wrong);
  }
  free(input.samples);
  free(output.samples);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
