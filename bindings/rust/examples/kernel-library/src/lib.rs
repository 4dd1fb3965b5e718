//! A kernel library in Rust. `host.c` loads and runs it:
//!
//! ```sh
//! cargo build --release -p cpudev-example-kernels
//! cc examples/kernel-library/host.c $(pkg-config --cflags --libs cpudev) -o target/host
//! target/host target/release/libcpudev_example_kernels.so
//! ```

use cpudev_kernel::Call;
use std::slice;

/// `y += a * x`.
///
/// # Safety
/// `x` and `y` do not overlap, and have an element for each work-item.
unsafe fn saxpy(call: Call, a: f32, x: *const f32, y: *mut f32) {
    for span in call.spans() {
        let items = span.items(0);
        let (start, length) = (items.start as usize, (items.end - items.start) as usize);
        let x = slice::from_raw_parts(x.add(start), length);
        let y = slice::from_raw_parts_mut(y.add(start), length);
        for (y, x) in y.iter_mut().zip(x) {
            *y += a * x;
        }
    }
}

cpudev_kernel::library! {
    saxpy(a: f32, x: *const f32, y: *mut f32);
}
