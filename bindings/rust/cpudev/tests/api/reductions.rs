use crate::{device, panic_of};
use cpudev::*;
use std::ops::Range;
use std::sync::Arc;

fn join<T>(mut left: Vec<T>, right: Vec<T>) -> Vec<T> {
    left.extend(right);
    left
}

#[test]
fn a_reduction_keeps_the_items_in_order() -> Result<()> {
    for count in [0, 1, 17, 50_003] {
        let collect = |all, block: Range<usize>| join(all, block.collect());
        let all = device().parallel_reduce(count, 0, Vec::new, collect, join)?;
        assert!(all.into_iter().eq(0..count));
    }
    Ok(())
}

#[test]
fn a_scan_hands_each_chunk_its_prefix() -> Result<()> {
    let indices: Vec<usize> = (0..500).collect();
    let mut lengths = vec![0; 500];
    let all = device().parallel_scan(
        (&indices[..], &mut lengths[..]),
        7,
        Vec::new,
        |all, _, chunk| join(all, chunk.0.to_vec()),
        join,
        |before, start, (_, lengths)| {
            assert!(before.iter().copied().eq(0..start));
            lengths.fill(before.len());
        },
    )?;
    assert_eq!(all, indices);
    assert!(lengths.iter().enumerate().all(|(i, &length)| length == i / 7 * 7));
    Ok(())
}

#[test]
fn a_panic_resumes_and_drops_every_accumulator() {
    let token = Arc::new(());
    let accumulate =
        |sum, block: Range<usize>| if block.contains(&700) { panic!("no") } else { sum };
    let reduce = || device().parallel_reduce(1000, 1, || token.clone(), accumulate, |left, _| left);
    assert_eq!(panic_of::<&str, _>(reduce), "no");
    assert_eq!(Arc::strong_count(&token), 1);
}
