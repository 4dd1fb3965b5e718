// remove-recursion: turns each cycle of calls into a loop, so that later passes meet no recursion
// and know the size of all private memory.
//
// Terms. A cycle is a set of functions that all reach each other. A frame is what one call keeps
// while it waits for another: its variables, its live values and the place to go on from.
//
// How it works. LLVM makes loops of a function's tail calls of itself. For a cycle that remains,
// each function that is called from outside it becomes a driver. That has one copy of every body,
// and an array of each part of a frame, indexed by the depth. A call stores its arguments and goes
// through a switch to the callee's start, and a return goes through it to the caller. The arrays
// have room for as many frames as fit a budget. A call beyond that fails the launch.
// Where it can, a driver stays a call that runs for one work-item at a time: a vector of them would
// gather from different depths and take every case on every turn, which is several times slower.
//
// A cycle fails the build if its frames have no fixed size or are huge, or if it reaches a
// sub-group operation: the work-items would come to that on different turns of the loop.
//
// Why it is correct. Every resumed block is reached from the switch, so a value that is live across
// a call is one whose definition does not dominate all its uses, and exactly those go to the frame.
// Arguments and results are read at once, and so can share one place among all depths.
//
// Cost. Linear in the module, plus a copy of a cycle for each function that enters it.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void remove_recursion(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
