//! Simulates prices, and then takes their mean, their histogram and those above 150, in order.

use cpudev::{include_kernels, Device, Program};

#[derive(Default)]
struct Tally {
    sum: f64,
    bins: [usize; 8],
    high: Vec<f32>,
}

fn count(mut tally: Tally, &price: &f32) -> Tally {
    tally.sum += f64::from(price);
    tally.bins[(price as usize / 25).min(7)] += 1;
    tally.high.extend((price > 150.0).then_some(price));
    tally
}

fn add(mut left: Tally, right: Tally) -> Tally {
    left.sum += right.sum;
    left.bins.iter_mut().zip(right.bins).for_each(|(bin, more)| *bin += more);
    left.high.extend(right.high);
    left
}

fn main() -> cpudev::Result<()> {
    let (device, paths) = (Device::cpu()?, 1 << 18);
    let mut prices = vec![0.0_f32; paths];
    // SAFETY: the kernel is our own, and writes one price for each path.
    unsafe {
        let simulate = Program::load(&device, &include_kernels!("prices"))?.kernel("simulate")?;
        device.launch(&simulate, paths, (&mut prices[..], 100_f32, 0.3_f32))?;
    }
    let count_all = |tally, block: std::ops::Range<usize>| prices[block].iter().fold(tally, count);
    let all = device.parallel_reduce(paths, 0, Tally::default, count_all, add)?;
    let [mean, middle, high] = [all.sum / 100.0, all.bins[3] as f64, all.high.len() as f64]
        .map(|total| 100.0 * total / paths as f64);
    let first = all.high[0];
    println!(
        "mean {mean:.1}, {middle:.1}% from 75 to 100, {high:.1}% above 150, the first {first:.1}"
    );
    Ok(())
}
