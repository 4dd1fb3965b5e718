# Defines cpudev_add_kernels.
