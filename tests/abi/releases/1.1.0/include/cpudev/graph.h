/** @file
 * Graphs: commands checked and recorded once, then replayed at little cost.
 *
 * Make a graph, make queues with cpudev_queue_options::record_into set to it, and submit commands
 * to them as usual. The queues may be on different devices. The events that they give only name
 * commands in later wait lists of the same graph. Then finalize the graph and replay it.
 */
#ifndef CPUDEV_GRAPH_H
#define CPUDEV_GRAPH_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** Makes an empty graph, which the caller releases. */
CPUDEV_API cpudev_status cpudev_graph_create(cpudev_graph *graph);

/** Adds a reference to a graph. */
CPUDEV_API cpudev_status cpudev_graph_retain(cpudev_graph graph);

/** Drops a reference to a graph.
 *
 * The destructors of its commands run once it, its recording queues and its replays are all gone.
 */
CPUDEV_API cpudev_status cpudev_graph_release(cpudev_graph graph);

/** Ends the recording. The graph can then be replayed, and takes no more commands.
 *
 * @retval CPUDEV_ERROR_INVALID_OPERATION It is finalized already.
 */
CPUDEV_API cpudev_status cpudev_graph_finalize(cpudev_graph graph);

/** Submits a whole graph as one command, without allocating or checking its commands again.
 *
 * Each recorded command runs on the device of the queue that recorded it. One that fails stops all
 * that follow it in the graph, and the replay fails with its status. Replays of one graph may
 * overlap.
 *
 * The wait list and `event` are as command.h describes.
 *
 * @retval CPUDEV_ERROR_INVALID_OPERATION The graph is not finalized, or `queue` is recording.
 */
CPUDEV_API cpudev_status cpudev_queue_replay(cpudev_queue queue, cpudev_graph graph,
                                             uint32_t wait_count, const cpudev_event *wait_list,
                                             cpudev_event *event);

CPUDEV_END_DECLS

#endif
