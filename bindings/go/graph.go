package cpudev

// #include <cpudev/cpudev.h>
import "C"

// A Graph is commands recorded once, to be replayed at little cost. Record into it with queues that
// have [QueueOptions] RecordInto, on any devices; their events serve only in [Queue.After]. The Go
// functions and slices of its commands are held until it and those queues are closed.
type Graph struct {
	handle *handle
	cause  *cause
}

// NewGraph makes an empty graph.
func NewGraph() (*Graph, error) {
	var id C.cpudev_graph
	if err := call(func() C.cpudev_status { return C.cpudev_graph_create(&id) }); err != nil {
		return nil, err
	}
	return &Graph{graphKind.adopt(id.id), &cause{}}, nil
}

func (g *Graph) c() C.cpudev_graph { return C.cpudev_graph(orZero(g).handle.c()) }

// Close releases the graph. Replays in flight go on.
func (g *Graph) Close() error { return orZero(g).handle.close() }

// Clone returns another reference to the graph, which is closed separately.
func (g *Graph) Clone() (*Graph, error) {
	h, err := graphKind.clone(orZero(g).handle)
	if err != nil {
		return nil, err
	}
	return &Graph{h, g.cause}, nil
}

// Finalize ends the recording. The graph can then be replayed, and takes no more commands.
func (g *Graph) Finalize() error {
	return call(func() C.cpudev_status { return C.cpudev_graph_finalize(g.c()) })
}

// Replay submits a finalized graph as one command. A recorded command that fails stops those that
// follow it. The event's error has a Cause only until a later replay fails in another way, and that
// of [Queue.Finish] has none.
func (q *Queue) Replay(g *Graph) (*Event, error) {
	return q.submit(orZero(g).cause, func(n C.uint32_t, after, event *C.cpudev_event) C.cpudev_status {
		return C.cpudev_queue_replay(q.c(), g.c(), n, after, event)
	})
}
