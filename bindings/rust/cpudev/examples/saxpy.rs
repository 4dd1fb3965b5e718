//! `saxpy LIBRARY`: runs the kernel `saxpy` of a library, such as the one in examples/kernel-library.

use cpudev::{info, Device, Program};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: saxpy LIBRARY")?;
    let device = Device::cpu()?;
    // SAFETY: the user trusts the library.
    let program = unsafe { Program::load_file(&device, path) }?;

    let x: Vec<f32> = (0..10_000_u16).map(f32::from).collect();
    let mut y = vec![1.0_f32; x.len()];
    // SAFETY: item i reads x[i] and changes y[i].
    unsafe { device.launch(&program.kernel("saxpy")?, y.len(), (2.0_f32, &x, &mut y)) }?;

    assert!(x.iter().zip(&y).all(|(x, y)| *y == 2.0 * x + 1.0));
    println!("saxpy for {} is right", program.info::<info::program::Target>()?);
    Ok(())
}
