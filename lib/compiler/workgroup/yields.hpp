// add-yields, lower-yields: give a group's sub-groups independent forward progress, as
// cl_khr_subgroups asks. One thread runs them all, so one that waits must let the others run.
//
// Terms. A yield is a point at which a sub-group may pause. Its frame holds its private variables,
// where it paused, and the values that are live there.
//
// How it works. In a kernel that has sub-groups, add-yields puts a yield in each loop that may wait
// (analysis/waiting.hpp). The region then has only a masked form, one sub-group wide. lower-yields
// makes that form resumable: after every so many yields it saves its live values and returns. The
// frames are a further column of item memory. The item loops start each sub-group, and then go
// round those that have paused until none has.
//
// A subroutine that has such a loop, or calls one that has, gets a resumable copy in the same way.
// Its frame is a private variable of the caller. The caller calls it until it is done, and pauses
// whenever it does. So a pause goes up through all the calls, and resuming comes down them again.
//
// Why it is correct. Sub-groups may interleave in any way between barriers. A resumed form has the
// same arguments, variables and live values, so it goes on as if it had not paused. No frame moves,
// so pointers into one stay valid. A recursion is a loop by then, so only a loop could run for
// ever. Each such loop pauses, and so each sub-group comes to its turn.
//
// Cost. Nothing for other kernels. The form's code is built twice, to start and to resume. Each
// subroutine is copied once, and a frame is as large as the deepest chain of calls needs.
#pragma once

#include "ir/compilation.hpp"
#include "ir/facts.hpp"

namespace cpudev::compiler {

namespace fact {

/// On a region whose masked form is resumable: the bytes of frame for each work-item. That form
/// also takes its frame and whether to resume, and returns whether it has paused.
inline constexpr Number frame_size{"cpudev.frame-size"};

} // namespace fact

void add_yields(llvm::Module &module, Compilation &compilation);
void lower_yields(llvm::Function &region, Compilation &compilation);

} // namespace cpudev::compiler
