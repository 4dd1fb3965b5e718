//! `cpudev-bench loop|kernel|queue FLOATS` and `cpudev-bench rayon FLOATS CHUNK`: launches of
//! y = a*x + b*y, back to back. `cpudev-bench rayon_sum FLOATS CHUNK`: sums, likewise.

mod harness;

use cpudev::{Device, Kernel, Queue};
use harness::{axpby, time};
use rayon::prelude::*;
use std::slice;

fn sum_with_rayon(count: usize, chunk: usize) {
    // SAFETY: the harness makes that many floats, and never frees them.
    let values = unsafe { slice::from_raw_parts(harness::sum_create(count as u64), count) };
    let mut sum = 0.0;
    time(|| sum = values.par_chunks(chunk).map(harness::sum).sum());
    // SAFETY: a plain call.
    unsafe { harness::sum_check(sum, count as u64) };
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |index| std::env::args().nth(index).ok_or("an argument is missing");
    let (way, count): (_, usize) = (argument(1)?, argument(2)?.parse()?);
    if way == "rayon_sum" {
        sum_with_rayon(count, argument(3)?.parse()?);
        return Ok(());
    }
    // SAFETY: the harness makes two vectors of that length, and never frees them.
    let (data, x, y) = unsafe {
        let data = harness::axpby_create(count as u64);
        (data, slice::from_raw_parts((*data).x, count), slice::from_raw_parts_mut((*data).y, count))
    };
    // SAFETY: the harness never frees the launch.
    let kernel = || Kernel::from_raw(unsafe { (*harness::axpby_launch(data)).kernel });

    let passes = match &*way {
        "rayon" => {
            let chunk = argument(3)?.parse()?;
            time(|| y.par_chunks_mut(chunk).zip(x.par_chunks(chunk)).for_each(|(y, x)| axpby(y, x)))
        }
        "loop" => {
            let device = Device::cpu()?;
            time(|| device.for_each_chunk((&mut *y, x), 0, |_, (y, x)| axpby(y, x)).unwrap())
        }
        "kernel" => {
            let (device, kernel) = (Device::cpu()?, kernel()?);
            // SAFETY: item i reads x[i] and changes y[i].
            time(|| unsafe { device.launch(&kernel, count, (x, &mut *y, 1_f32, 1_f32)) }.unwrap())
        }
        "queue" => {
            let (queue, kernel) = (Queue::new(&Device::cpu()?)?, kernel()?);
            time(|| {
                let arguments = (x.as_ptr(), y.as_mut_ptr(), 1_f32, 1_f32);
                // SAFETY: as above, and the vectors outlive the wait.
                unsafe { queue.launch(&kernel, count, arguments) }.unwrap().wait().unwrap();
            })
        }
        _ => return Err(format!("there is no way called '{way}'").into()),
    };
    // SAFETY: nothing borrows the vectors any more.
    unsafe { harness::axpby_check(data, passes) };
    Ok(())
}
