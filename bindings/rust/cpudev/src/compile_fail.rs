//! What must not compile. rustdoc checks the error codes where `RUSTC_BOOTSTRAP=1` is set.
//!
//! A queue takes no borrowed closure, since its event could be forgotten.
//! ```compile_fail,E0597
//! use cpudev::*;
//! let queue = Queue::new(&Device::cpu().unwrap()).unwrap();
//! let data = vec![1];
//! let borrowed = &data;
//! std::mem::forget(queue.call(move || drop(borrowed.len())));
//! ```
//!
//! Nor a borrowed slice.
//! ```compile_fail,E0597
//! use cpudev::*;
//! let queue = Queue::new(&Device::cpu().unwrap()).unwrap();
//! let mut data = vec![1];
//! std::mem::forget(queue.fill(&mut data, 2));
//! ```
//!
//! The lifetime of a queue's data cannot be shortened.
//! ```compile_fail,E0597
//! use cpudev::*;
//! fn shorten(commands: &Commands<'static>) {
//!     let mut data = vec![1];
//!     let shortened: &Commands<'_> = commands;
//!     shortened.fill(&mut data, 0).unwrap();
//! }
//! ```
//!
//! Data cannot be freed while a scope's command has it.
//! ```compile_fail,E0505
//! use cpudev::*;
//! let queue = Queue::new(&Device::cpu().unwrap()).unwrap();
//! let mut data = vec![1];
//! queue.scope(|scope| {
//!     std::mem::forget(scope.fill(&mut data, 2));
//!     drop(data);
//!     Ok(())
//! });
//! ```
//!
//! Two commands cannot change the same data.
//! ```compile_fail,E0499
//! use cpudev::*;
//! let queue = Queue::new(&Device::cpu().unwrap()).unwrap();
//! let mut data = vec![1];
//! queue.scope(|scope| {
//!     scope.fill(&mut data, 2)?;
//!     scope.fill(&mut data, 3)
//! });
//! ```
//!
//! A scope's commands cannot borrow what dies before it waits.
//! ```compile_fail,E0597
//! use cpudev::*;
//! let queue = Queue::new(&Device::cpu().unwrap()).unwrap();
//! queue.scope(|scope| {
//!     let mut local = vec![1];
//!     scope.fill(&mut local, 2)
//! });
//! ```
//!
//! A way to submit cannot leave its scope.
//! ```compile_fail,E0521
//! use cpudev::*;
//! let queue = Queue::new(&Device::cpu().unwrap()).unwrap();
//! let mut escaped = None;
//! queue.scope(|scope| {
//!     escaped = Some(scope.after([]));
//!     Ok(())
//! });
//! ```
//!
//! A loop's closure cannot change what it captures.
//! ```compile_fail,E0594
//! use cpudev::*;
//! let device = Device::cpu().unwrap();
//! let mut sum = 0;
//! device.parallel_for(9, 0, |range| sum += range.len());
//! ```
//!
//! Nor share what is not `Sync`.
//! ```compile_fail,E0277
//! use cpudev::*;
//! let device = Device::cpu().unwrap();
//! let cell = std::cell::Cell::new(0);
//! device.parallel_for(9, 0, |range| cell.set(range.start));
//! ```
//!
//! Chunks go to other threads, so their items are `Send`.
//! ```compile_fail,E0277
//! use cpudev::*;
//! let device = Device::cpu().unwrap();
//! let mut data = vec![std::rc::Rc::new(0)];
//! device.for_each_chunk(&mut data[..], 0, |_, _| ());
//! ```
//!
//! A worker drops a queued closure, so that is `Send`.
//! ```compile_fail,E0277
//! use cpudev::*;
//! let queue = Queue::new(&Device::cpu().unwrap()).unwrap();
//! static LOCK: std::sync::Mutex<u8> = std::sync::Mutex::new(0);
//! let guard = LOCK.lock().unwrap();
//! queue.parallel_for(9, 0, move |_| drop(guard.count_ones()));
//! ```
//!
//! A chunk of owned data cannot outlast its call.
//! ```compile_fail,E0521
//! use cpudev::*;
//! let queue = Queue::new(&Device::cpu().unwrap()).unwrap();
//! static KEPT: std::sync::Mutex<Vec<&mut [u8]>> = std::sync::Mutex::new(Vec::new());
//! queue.for_each_chunk_owned(vec![0_u8], 0, |_, chunk| KEPT.lock().unwrap().push(chunk));
//! ```
//!
//! A graph runs many times, so it takes no mutable slice.
//! ```compile_fail,E0599
//! use cpudev::*;
//! let device = Device::cpu().unwrap();
//! let recorder = Graph::new().unwrap().recorder(&device, &Default::default()).unwrap();
//! recorder.for_each_chunk(vec![0].leak(), 0, |_, _| ());
//! ```
//!
//! Loading native code is unsafe.
//! ```compile_fail,E0133
//! use cpudev::*;
//! let device = Device::cpu().unwrap();
//! Program::load_file(&device, "kernels.so");
//! ```
//!
//! So is launching it.
//! ```compile_fail,E0133
//! use cpudev::*;
//! fn run(device: &Device, kernel: &Kernel) {
//!     device.launch(kernel, 1, ()).unwrap();
//! }
//! ```
//!
//! A queued launch cannot borrow, even so.
//! ```compile_fail,E0597
//! use cpudev::*;
//! fn run(queue: &Queue, kernel: &Kernel) {
//!     let data = vec![0_u8];
//!     unsafe { queue.launch(kernel, 1, (&data,)) }.unwrap();
//! }
//! ```
//!
//! A query has one type of answer.
//! ```compile_fail,E0308
//! use cpudev::*;
//! let device = Device::cpu().unwrap();
//! let units: String = device.info::<info::MaxComputeUnits>().unwrap();
//! ```
//!
//! And one kind of object.
//! ```compile_fail,E0277
//! use cpudev::*;
//! let device = Device::cpu().unwrap();
//! device.info::<info::kernel::Name>();
//! ```
