/* Clang's header of OpenCL C's types and macros. It is built in, so that compiling needs no
 * development files. */
__asm__(".pushsection .rodata\n"
        ".globl cpudev_opencl_base_header\n"
        ".hidden cpudev_opencl_base_header\n"
        "cpudev_opencl_base_header:\n"
        ".incbin \"" OPENCL_BASE_HEADER "\"\n"
        ".byte 0\n"
        ".popsection");
