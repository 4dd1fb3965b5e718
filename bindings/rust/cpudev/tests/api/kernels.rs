//! Kernels compiled from kernels.c, and kernels written in Rust.

use crate::{assert_fails, device, queue};
use cpudev::*;
use cpudev_kernel::{Call, Needs};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Once};

fn stem() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("kernels")
}

pub fn library() -> PathBuf {
    static COMPILE: Once = Once::new();
    let output = stem().with_extension(format!("{}.so", std::env::consts::ARCH));
    COMPILE.call_once(|| {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/api/kernels.c");
        let options = ["-fPIC", "-shared", "-I", sys::INCLUDE_DIR, source, "-o"];
        assert!(Command::new("cc").args(options).arg(&output).status().unwrap().success());
    });
    output
}

fn from_c(name: &str) -> Kernel {
    // SAFETY: the library is ours.
    unsafe { Program::load_file(&device(), library()) }.unwrap().kernel(name).unwrap()
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Table([f64; 40]);

impl Element for Table {}

#[test]
fn libraries_load_in_every_way() -> Result<()> {
    let (device, path) = (device(), library());
    let image = std::fs::read(&path).unwrap();
    // SAFETY: the library is ours.
    unsafe {
        for program in [
            Program::load(&device, &[Binary::Image(&image), Binary::File(&path)])?,
            Program::load_memory(&device, &image)?,
            Program::load_variants(&device, stem())?,
        ] {
            assert_eq!(
                program.info::<info::program::KernelNames>()?,
                ["saxpy", "look_up", "vectors", "half"]
            );
            assert_eq!(program.info::<info::program::Target>(), Binary::File(&path).target());
            assert_fails(program.kernel("daxpy"), Status::NOT_FOUND, "saxpy");
            assert_fails(program.variable("count"), Status::NOT_FOUND, "count");
        }
        assert_fails(Program::load_file(&device, "absent.so"), Status::NOT_FOUND, "absent.so");
        assert_fails(Program::load_memory(&device, &image[..99]), Status::INVALID_BINARY, "");
    }
    Ok(())
}

#[test]
fn slices_structs_and_local_memory_are_packed() -> Result<()> {
    let (device, saxpy) = (device(), from_c("saxpy"));
    let (x, mut y) = (vec![2.0_f32; 999], device.allocate(999, 1.0_f32, &Default::default())?);
    let (mut table, mut found) = (Table([0.0; 40]), [0.0]);
    table.0[39] = 4.5;
    // SAFETY: the slices have an item for each work-item.
    unsafe {
        device.launch(&saxpy, 999, (3.0_f32, &x, &mut y))?;
        queue().scope(|scope| scope.launch(&saxpy, 999, (1.0_f32, &x[..], &mut y[..])))?;
        let dynamic: Vec<Box<dyn Argument>> =
            vec![Box::new(0.5_f32), Box::new(&x), Box::new(&mut y)];
        device.launch(&saxpy, 999, dynamic)?;
        device.launch(&from_c("look_up"), 1, (39_u8, Value(table), Local(8), &mut found[..]))?;
    }
    assert_eq!((&y[..], found), (&[10.0; 999][..], [4.5]));
    Ok(())
}

#[test]
fn a_wrong_argument_is_refused_by_name() {
    #[track_caller]
    fn refused(name: &str, arguments: impl Arguments, text: &str) {
        // SAFETY: the grid is empty.
        let result = unsafe { device().launch(&from_c(name), 0, arguments) };
        assert_fails(result, Status::INVALID_ARGUMENTS, text);
    }
    let (x, y): (&[f32], *mut f32) = (&[], std::ptr::null_mut());
    refused("saxpy", (1_f32, x), "3 arguments (a, x, y), and was given 2");
    refused("saxpy", (1_f32, x, y, y), "was given 4");
    refused("saxpy", (1_f64, x, y), "`float` (4 bytes) for 'a', and was given `f64` (8 bytes)");
    refused("saxpy", (1_i32, x, y), "for 'a', and was given `i32`");
    refused("saxpy", (1_f32, 0_usize, y), "for 'x'");
    refused("saxpy", (1_f32, &[0_i32][..], y), "`const float *` for 'x', and was given `&[i32]`");
    refused("saxpy", (1_f32, x, x), "`float *` for 'y', and was given `&[f32]`");
    refused("look_up", (0_u8, [0.0; 39], Local(8), y), "(320 bytes) for 'from'");
    refused("look_up", (0_u8, [0.0; 40], 8_u64, y), "`Local` memory for 'scratch'");
}

#[test]
fn elements_must_have_the_size_of_the_kernels() -> Result<()> {
    fn launch(arguments: impl Arguments) -> Result<()> {
        // SAFETY: the kernel does nothing.
        unsafe { device().launch(&from_c("vectors"), 1, arguments) }
    }
    let (mut three, mut four) = (vec![[0_f32; 3]; 4], vec![[0_f32; 4]; 4]);
    let (flat, two_vectors) = (std::ptr::null_mut::<f32>(), std::ptr::null_mut::<[f32; 8]>());
    launch((&mut four, two_vectors, &mut three))?;
    launch((flat, flat, flat))?;

    let refused = |result, text| assert_fails(result, Status::INVALID_ARGUMENTS, text);
    refused(launch((&mut three, flat, flat)), "`float3*` (elements of 16 bytes) for 'padded'");
    refused(launch((flat, &three[..], flat)), "(elements of 16 bytes) for 'quads'");
    refused(launch((flat, &[[0_f32; 2]; 4][..], flat)), "(elements of 8 bytes)");
    refused(launch((flat, flat, &mut four)), "(elements of 12 bytes) for 'packed'");
    Ok(())
}

#[test]
fn a_half_is_passed_as_its_bits() -> Result<()> {
    // SAFETY: the kernel does nothing.
    let signed = unsafe { device().launch(&from_c("half"), 1, (1_i16,)) };
    assert_fails(signed, Status::INVALID_ARGUMENTS, "takes `half` for 'scale'");
    // SAFETY: as above.
    unsafe { device().launch(&from_c("half"), 1, (0x3c00_u16,)) }
}

#[test]
fn an_owner_lasts_as_long_as_its_launch() -> Result<()> {
    let (gate, x, mut y) = (UserEvent::new()?, Arc::new([2.0_f32]), [0.0_f32]);
    let (gated, arguments) = (queue().after([gate.event()]), (1_f32, x.as_ptr(), y.as_mut_ptr()));
    // SAFETY: the launch owns `x`, and `y` outlives the wait.
    let event = unsafe { gated.launch_keeping(&from_c("saxpy"), 1, arguments, x.clone()) }?;
    assert_eq!(Arc::strong_count(&x), 2);
    gate.complete()?;
    event.wait()?;
    assert_eq!((Arc::strong_count(&x), y), (1, [2.0]));
    Ok(())
}

/// Each group reverses its own items, and adds `bias`.
unsafe fn reverse(call: Call, bias: u8, items: *mut u32, tile: cpudev_kernel::Local<u32>) {
    for group in call.groups() {
        let (first, count) = (items.add(group.items(0).start as usize), group.items(0).count());
        tile.0.copy_from(first, count);
        (0..count).for_each(|i| *first.add(i) = *tile.0.add(count - 1 - i) + u32::from(bias));
    }
}

unsafe fn count_visits(call: Call, visits: *mut u8) {
    for span in call.spans() {
        for y in span.items(1) {
            span.items(0).for_each(|x| *visits.add((y * call.global_size()[0] + x) as usize) += 1);
        }
    }
}

fn refuse(_: Call, panics: bool) -> Result<(), &'static str> {
    assert!(!panics, "on purpose");
    Err("refused")
}

cpudev_kernel::library! {
    reverse(bias: u8, items: *mut u32, tile: cpudev_kernel::Local<u32>) =
        Needs { group_size: [3, 1, 1], ..Needs::NONE };
    count_visits(visits: *mut u8);
    refuse(panics: bool);
    take_structs(bodies: *mut Body, pairs: *const [Body; 2]);
}

#[repr(C, align(16))]
#[derive(Clone, Copy)]
struct Body([f32; 3]);
impl Element for Body {}

fn take_structs(_: Call, _: *mut Body, _: *const [Body; 2]) {}

#[test]
fn structs_must_have_the_size_of_the_kernels() -> Result<()> {
    #[repr(C)]
    #[derive(Clone, Copy)]
    struct Floats<const N: usize>([f32; N]);
    impl<const N: usize> Element for Floats<N> {}

    fn launch<T: Element>(item: T, count: usize) -> Result<()> {
        // SAFETY: the table is the one above, and the kernel does nothing.
        unsafe {
            let kernel = Kernel::from_desc(&**(*cpudev_library_table()).kernels.add(3))?;
            assert!(kernel.parameters().iter().all(|parameter| parameter.element_size == 16));
            device().launch(&kernel, 1, (&mut vec![item; count], &vec![item; count]))
        }
    }
    launch(Body([0.0; 3]), 2)?;
    launch(Floats([0.0; 8]), 2)?;
    launch(Floats([0.0; 5]), 1)?;
    launch([0_f32; 2], 4)?;
    launch(0_f64, 4)?;
    launch(0_u8, 32)?;

    let refused = |result, text| assert_fails(result, Status::INVALID_ARGUMENTS, text);
    refused(launch(Floats([0.0; 3]), 4), "(elements of 16 bytes) for 'bodies'");
    refused(launch(Floats([0.0; 3]), 1), "(elements of 12 bytes)");
    refused(launch(Floats([0.0; 2]), 4), "(elements of 8 bytes)");
    refused(launch(Floats([0.0; 5]), 2), "(elements of 20 bytes)");
    refused(launch(Floats([]), 2), "(elements of 0 bytes)");
    refused(launch([0_f32; 3], 4), "(elements of 12 bytes)");
    Ok(())
}

#[test]
fn kernels_written_in_rust_run() -> Result<()> {
    let (device, mut items, mut visits) =
        (device(), vec![1_u32, 2, 3, 4, 5], vec![0_u8; 70_001 * 3]);
    // SAFETY: the table is the one above, and the slices have an item for each work-item.
    unsafe {
        let program = Program::load_linked(&device, &[cpudev_library_table()])?;
        device.launch(&program.kernel("reverse")?, 5, (10_u8, &mut items, Local(12)))?;
        let grid = Grid::new([70_001, 3]).group_size([16, 2]);
        device.launch(&program.kernel("count_visits")?, grid, (&mut visits,))?;

        let refuse = Kernel::from_desc(&**(*cpudev_library_table()).kernels.add(2))?;
        assert_fails(device.launch(&refuse, 1, (false,)), Status::KERNEL_FAILED, "refused");
        assert_fails(
            device.launch(&refuse, 1, (true,)),
            Status::KERNEL_FAILED,
            "panicked: on purpose",
        );
    }
    assert_eq!(items, [13, 12, 11, 15, 14]);
    assert!(visits.iter().all(|&count| count == 1));
    Ok(())
}
