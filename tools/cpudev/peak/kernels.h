/* What the kernels of cpudev peak and their host agree on. */
#ifndef CPUDEV_CLI_PEAK_KERNELS_H
#define CPUDEV_CLI_PEAK_KERNELS_H

enum {
/* Enough independent multiply-adds to hide their latency, and few enough to stay in registers. */
#ifdef __aarch64__
  PEAK_CHAINS = 24,
#else
  PEAK_CHAINS = 12,
#endif
  /* The multiply-adds in each chain of one work-item. */
  PEAK_STEPS = 2048,
  /* A block that is read holds a multiple of this many words: 16 of the widest loads. */
  PEAK_WORD_MULTIPLE = 256,
  PEAK_BLOCK_WORDS = 65536,
  PEAK_TRIAD_FACTOR = 3
};

#endif
