use crate::{assert_fails, device, queue};
use cpudev::*;
use std::sync::{mpsc, Arc, Mutex};
use std::time::Duration;

#[test]
fn commands_run_in_order() -> Result<()> {
    let (queue, (sender, receiver)) = (queue(), mpsc::channel());
    for index in 0..100 {
        let sender = sender.clone();
        queue.call(move || sender.send(index).unwrap())?;
    }
    queue.clone().finish()?;
    assert!(receiver.try_iter().eq(0..100));
    Ok(())
}

#[test]
fn failure_passes_along_wait_lists_alone() -> Result<()> {
    let queue = queue();
    let failed = queue.try_parallel_for(10, 0, |_| Err("no\0luck"))?;
    let dependant = queue.after([&failed]).call(|| unreachable!())?;
    queue.barrier()?.wait()?;
    assert_fails(failed.wait(), Status::KERNEL_FAILED, "no\\0luck");
    assert_fails(dependant.wait(), Status::DEPENDENCY_FAILED, "luck");
    assert_fails(queue.finish(), Status::KERNEL_FAILED, "luck");
    queue.finish()
}

#[test]
fn a_host_function_tells_of_its_start_and_waits() -> Result<()> {
    let options = QueueOptions { flags: QueueFlags::CALLS_MAY_WAIT, ..Default::default() };
    let queue = Queue::with_options(&device(), &options)?;
    let (gate, started) = (UserEvent::new()?, UserEvent::new()?);
    let has_started = started.event().clone();
    let waiting = queue.after([gate.event()]).call(move || has_started.wait().unwrap())?;
    waiting.on_state(EventState::RUNNING, move |_| started.complete().unwrap())?;
    gate.complete()?;
    waiting.wait()
}

#[test]
fn user_events_gate_commands() -> Result<()> {
    let (queue, gate) = (queue(), UserEvent::new()?);
    let (gated, cancelled) =
        (queue.after([gate.event()]).marker()?, queue.call(|| unreachable!())?);
    let (sender, receiver) = mpsc::channel();
    cancelled.on_complete(move |result| sender.send(result).unwrap())?;
    cancelled.cancel()?;
    assert_eq!(gated.state()?, EventState::QUEUED);
    assert_fails(gated.wait_timeout(Duration::from_millis(1)), Status::TIMEOUT, "");
    gate.complete()?;
    gated.wait_timeout(Duration::MAX)?;
    assert_fails(receiver.recv().unwrap(), Status::CANCELLED, "cancelled");

    let abandoned = UserEvent::new()?.event().clone();
    assert_fails(abandoned.wait(), Status::CANCELLED, "");
    Ok(())
}

#[test]
fn profiling_gives_times_on_the_devices_clock() -> Result<()> {
    let options = QueueOptions { flags: QueueFlags::PROFILING, ..Default::default() };
    let (queue, before) = (Queue::with_options(&device(), &options)?, device().timestamp()?);
    let event = queue.for_each_group([4, 4], drop)?;
    event.wait()?;
    let Times { queued, submitted, started, ended } = event.times()?;
    let times = [before, queued, submitted, started, ended, device().timestamp()?];
    assert!(times.windows(2).all(|pair| pair[0] <= pair[1]), "{times:?}");
    Ok(())
}

#[test]
fn waiting_inside_a_closure_is_refused() -> Result<()> {
    let queue = queue();
    let event = queue.marker()?;
    device().parallel_for(1, 0, |_| {
        assert_fails(event.wait(), Status::WAIT_FORBIDDEN, "");
        assert_fails(queue.finish(), Status::WAIT_FORBIDDEN, "");
        assert_fails(queue.scope::<(), _>(|_| unreachable!()), Status::WAIT_FORBIDDEN, "scope");
    })
}

#[test]
fn a_graph_replays_and_then_drops_its_closures() -> Result<()> {
    let (queue, graph, log) = (queue(), Graph::new()?, Arc::new(Mutex::new(String::new())));
    let options = QueueOptions { flags: QueueFlags::OUT_OF_ORDER, ..Default::default() };
    let recorder = graph.recorder(&device(), &options)?;
    let (first_log, second_log) = (log.clone(), log.clone());
    let first = recorder.parallel_for(1, 0, move |_| first_log.lock().unwrap().push('a'))?;
    recorder.after([&first]).call(move || second_log.lock().unwrap().push('b'))?;
    assert_fails(first.wait(), Status::INVALID_OPERATION, "graph");
    assert_fails(queue.replay(&graph), Status::INVALID_OPERATION, "");
    graph.finalize()?;
    for _ in 0..3 {
        queue.replay(&graph)?;
    }
    queue.finish()?;
    assert_eq!(*log.lock().unwrap(), "ababab");

    drop((first, recorder, graph, queue));
    crate::lifetimes::await_sole_owner(&log);
    Ok(())
}
