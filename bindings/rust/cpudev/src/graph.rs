//! Commands recorded once, to be replayed many times.

use crate::handle::Handle;
use crate::panics::Ticket;
use crate::{sys, Commands, Device, Event, Live, QueueOptions, Recorded, Result};

/// Commands that are checked and recorded once, and then replayed at little cost.
///
/// Replays may overlap, so a graph takes no `FnOnce` and no mutable slice.
///
/// ```
/// use cpudev::{Device, Graph, Queue};
///
/// let device = Device::cpu()?;
/// let graph = Graph::new()?;
/// let recorder = graph.recorder(&device, &Default::default())?;
/// recorder.parallel_for(100, 0, |range| println!("{range:?}"))?;
/// recorder.call(|| println!("one more step is done"))?;
/// graph.finalize()?;
///
/// let queue = Queue::new(&device)?;
/// for _ in 0..3 {
///     queue.replay(&graph)?;
/// }
/// queue.finish()?;
/// # Ok::<(), cpudev::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph {
    handle: Handle<sys::cpudev_graph>,
    ticket: Ticket,
}

impl Graph {
    /// Makes an empty graph.
    pub fn new() -> Result<Self> {
        // SAFETY: a plain call.
        let handle = Handle(unsafe { get!(cpudev_graph_create()) }?);
        Ok(Self { handle, ticket: Ticket::new(&Default::default()) })
    }

    /// Makes a queue that records into the graph. Its commands will run on `device`.
    ///
    /// Its events only name commands, for [`after`](Commands::after) on this graph's recorders.
    pub fn recorder(
        &self,
        device: &Device,
        options: &QueueOptions,
    ) -> Result<Commands<'static, Recorded>> {
        let queue = options.create(device, self.as_raw())?;
        // SAFETY: the data is `'static`, and the mode is `Recorded`.
        let mut commands = unsafe { Commands::new(queue, Default::default(), None) };
        commands.shared_ticket = Some(self.ticket.clone());
        Ok(commands)
    }

    /// Ends the recording. The graph can then be replayed, and takes no more commands.
    pub fn finalize(&self) -> Result<()> {
        // SAFETY: a plain call.
        unsafe { call!(cpudev_graph_finalize(self.as_raw())) }
    }

    /// Lends the handle, for use with the C API.
    pub fn as_raw(&self) -> sys::cpudev_graph {
        self.handle.0
    }
}

impl Commands<'_, Live> {
    /// Submits a whole graph as one command. A recorded command that fails stops all that follow it.
    ///
    /// A panic in the graph resumes in the next wait for the event or the scope of any of its
    /// replays. [`Queue::finish`](crate::Queue::finish) reports it as an error.
    ///
    /// # Errors
    /// `INVALID_OPERATION` if the graph is not finalized.
    pub fn replay(&self, graph: &Graph) -> Result<Event> {
        // SAFETY: the graph's commands own their data, and may run at any time.
        unsafe { submit!(self, graph.ticket.clone(), cpudev_queue_replay(graph.as_raw())) }
    }
}
