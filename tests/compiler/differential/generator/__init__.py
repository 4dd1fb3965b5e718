"""Writes random OpenCL C kernels that have no race, and no result that is open to a compiler."""
