fn main() {
    cpudev_build::Kernels::new("prices").file("src/prices.cl").compile();
}
