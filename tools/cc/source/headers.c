/* The headers that precede every source. They are built in, so that compiling needs no
 * development files. */

#define EMBED(name, path)                                                                          \
  __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name ":\n.incbin \"" path \
          "\"\n.byte 0\n.popsection")

EMBED(cpudev_opencl_base_header, OPENCL_BASE_HEADER);
EMBED(cpudev_prelude, PRELUDE);
