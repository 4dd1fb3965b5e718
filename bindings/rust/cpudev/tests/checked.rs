//! A checked kernel puts its whole process in checked mode, so this test has one of its own.
#![deny(unsafe_op_in_unsafe_fn)]

use cpudev::{check::Extent, info, sys, Checks, Device, Kernel, Result, Status};
use std::ffi::c_void;
use std::mem::size_of;

/// Stands in for a checked kernel: it stores how many bytes the checks allow through its first
/// argument.
unsafe extern "C" fn measure(state: *const sys::cpudev_kernel_state, _: u64, _: u64) -> i32 {
    type Argument = unsafe extern "C" fn(*const c_void, u64) -> *const [u64; 2];
    // SAFETY: the services begin with that function, and an object with its start and its size.
    unsafe {
        let checks = (*(*state).services).checks;
        let size = *(*state).arguments.cast::<*mut u64>().add(1);
        *size = (*(*checks.cast::<Argument>())((*state).services.cast(), 0))[1];
    }
    0
}

#[test]
fn slices_give_their_extents() -> Result<()> {
    let pointer = |index: usize| sys::cpudev_parameter {
        struct_size: size_of::<sys::cpudev_parameter>() as u32,
        kind: sys::CPUDEV_PARAMETER_POINTER as _,
        offset: (index * size_of::<usize>()) as u32,
        size: size_of::<usize>() as u32,
        ..Default::default()
    };
    let parameters = [pointer(0), pointer(1)];
    let desc = sys::cpudev_kernel_desc {
        struct_size: size_of::<sys::cpudev_kernel_desc>() as u32,
        parameter_count: 2,
        parameters: parameters.as_ptr(),
        entry: Some(measure),
        flags: 1 << 8,
        ..Default::default()
    };
    let (device, mut items, mut size) = (Device::cpu()?, [0_f32; 8], vec![0_u64]);
    // SAFETY: the kernel writes only the one number.
    unsafe {
        let kernel = Kernel::from_desc(&desc)?;
        assert_eq!(kernel.info::<info::kernel::Checks>()?, Checks::BOUNDS);
        device.launch(&kernel, 1, (&mut items[2..5], &mut size))?;
        assert_eq!(size, [12]);

        let extent = Extent::new(&mut items[..5])?;
        let first = extent.as_ptr();
        device.launch(&kernel, 1, (first.add(1), &mut size))?;
        assert_eq!(size, [20]);
        drop(extent);
        device.launch(&kernel, 1, (first, &mut size))?;
        assert!(size[0] > 1 << 60);
    }
    assert_eq!(Extent::read_only(&items[..0]).unwrap_err().status(), Status::INVALID_SIZE);
    Ok(())
}
