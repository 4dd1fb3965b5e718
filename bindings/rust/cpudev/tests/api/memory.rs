use crate::{assert_fails, device, queue};
use cpudev::*;

#[test]
fn buffers_are_filled_and_aligned() -> Result<()> {
    #[derive(Clone, Copy)]
    #[repr(align(1024))]
    struct Wide(u8);

    let (device, plain) = (device(), MemoryOptions::default());
    let buffer =
        device.allocate(1000, [1_u8, 2, 3], &MemoryOptions { alignment: 4096, ..plain })?;
    assert_eq!((&buffer[..], buffer.as_ptr() as usize % 4096), (&[[1, 2, 3]; 1000][..], 0));
    assert_eq!(buffer.info::<info::memory::Size>()?, 3000);
    let wide = device.allocate(2, Wide(7), &plain)?;
    assert_eq!((wide[1].0, wide.as_ptr() as usize % 1024), (7, 0));
    assert_eq!(device.allocate(0, 0_u8, &plain)?.len(), 0);
    assert_eq!(device.allocate(5, (), &plain)?.len(), 5);
    assert_fails(device.allocate(usize::MAX, 0_u32, &plain), Status::LIMIT_EXCEEDED, "too many");
    let crooked = MemoryOptions { alignment: 3, ..plain };
    assert_fails(device.allocate(1, 0_u64, &crooked), Status::INVALID_VALUE, "3");
    Ok(())
}

#[test]
fn transfers_move_items() -> Result<()> {
    let source: Vec<u16> = (0..24).collect();
    let rect = Rect {
        size: [2, 2, 2],
        destination: Pitch::default(),
        source: Pitch { row: 4, slice: 12 },
    };
    let (mut copied, mut filled, mut cut) = ([[0; 24]; 2], [[0; 3]; 2], [[0; 8]; 2]);
    device().copy(&mut copied[0], &source)?;
    device().fill(&mut filled[0], 9_u64)?;
    device().copy_rect(&mut cut[0], &source[1..], rect)?;
    queue().scope(|scope| {
        scope.prefetch(&source)?;
        scope.copy(&mut copied[1], &source)?;
        scope.fill(&mut filled[1], 9)?;
        scope.copy_rect(&mut cut[1], &source[1..], rect)
    })?;
    assert!(copied.iter().all(|copy| copy[..] == source));
    assert_eq!((filled, cut), ([[9; 3]; 2], [[1, 2, 5, 6, 13, 14, 17, 18]; 2]));
    Ok(())
}

#[test]
fn a_rectangle_stays_within_its_slices() {
    let copy = |size, row| {
        let rect = Rect { size, destination: Pitch::default(), source: Pitch { row, slice: 0 } };
        device().copy_rect(&mut [0_u32; 8], &[0; 10], rect)
    };
    assert_eq!(copy([2, 3, 1], 4), Ok(()));
    assert_eq!(copy([usize::MAX, 0, 1], 4), Ok(()));
    assert_fails(copy([2, 3, 1], 5), Status::INVALID_RANGE, "source's 10");
    assert_fails(copy([3, 3, 1], 3), Status::INVALID_RANGE, "destination's 8");
    assert_fails(copy([1, 3, 1], usize::MAX / 2 + 1), Status::INVALID_RANGE, "source");
    assert_fails(copy([2, 2, 1], 1), Status::INVALID_RANGE, "pitch");
}
