use crate::{assert_fails, device};
use cpudev::*;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

#[test]
fn ranges_keep_to_the_cap_of_the_device() -> Result<()> {
    let items = AtomicUsize::new(0);
    device().with_max_range(3)?.parallel_for(5000, 0, |range| {
        assert!(range.len() <= 3);
        items.fetch_add(range.len(), Relaxed);
    })?;
    assert_eq!(items.into_inner(), 5000);
    assert_fails(device().with_max_range(0), Status::INVALID_SIZE, "max_range");
    Ok(())
}

#[test]
fn chunks_cover_the_data_once_and_start_on_the_grain() -> Result<()> {
    let device = device();
    let units = device.info::<info::MaxComputeUnits>()? as usize;
    for length in [0, 1, 2, 63, 1009, 300_007] {
        for grain in [0, 1, 7, 4096, usize::MAX] {
            let indices: Vec<usize> = (0..length).collect();
            let mut visits = vec![0_u8; length];
            device.for_each_chunk(
                (&mut visits[..], &indices[..]),
                grain,
                |start, (visits, indices)| {
                    assert_eq!((start % grain.max(1), indices[0]), (0, start));
                    assert!(worker_index() < units);
                    visits.iter_mut().for_each(|count| *count += 1);
                },
            )?;
            assert!(visits.iter().all(|&count| count == 1), "{length} by {grain}");
        }
    }
    Ok(())
}

#[test]
fn slices_must_agree_in_length() {
    let result = device().for_each_chunk((&mut [0; 3][..], &[0; 4][..]), 0, |_, _| unreachable!());
    assert_eq!(result.clone().unwrap_err().function(), None);
    assert_fails(result, Status::INVALID_SIZE, "[3, 4]");
}

#[test]
fn loops_nest() -> Result<()> {
    let (device, total) = (device(), AtomicUsize::new(0));
    device.try_parallel_for(20, 1, |mut outer| {
        outer.try_for_each(|_| {
            device.parallel_for(50, 0, |inner| {
                total.fetch_add(inner.len(), Relaxed);
            })
        })
    })?;
    assert_eq!(total.into_inner(), 1000);
    Ok(())
}

#[test]
fn the_callers_own_error_comes_back() {
    let words = ["1", "2", "x"];
    let result = device().try_for_each_chunk(&words[..], 1, |_, words| {
        words.iter().try_for_each(|word| word.parse::<u8>().map(drop))?;
        Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
    });
    assert!(result.unwrap_err().is::<std::num::ParseIntError>());
}

#[test]
fn groups_cover_a_grid_with_an_offset_and_partial_edges() -> Result<()> {
    let visits: Vec<_> = (0..7 * 5 * 3).map(|_| AtomicU8::new(0)).collect();
    let grid = Grid::new([7, 5, 3]).offset([10, 20, 30]).group_size([2, 3, 2]);
    device().for_each_group(grid, |group| {
        assert_eq!(group.items(1).start, 20 + 3 * group.id()[1]);
        for z in group.items(2) {
            for y in group.items(1) {
                for x in group.items(0) {
                    visits[(x - 10 + 7 * (y - 20 + 5 * (z - 30))) as usize].fetch_add(1, Relaxed);
                }
            }
        }
    })?;
    assert!(visits.iter().all(|count| count.load(Relaxed) == 1));
    assert_fails(device().for_each_group([1; 4], drop), Status::INVALID_RANGE, "4");
    Ok(())
}
