"""Runs the suites under bench/suites and compares libcpudev with its peers."""
