// choose-widths: decides how many work-items a region runs at once, or why it stays scalar. It
// records that as facts, and changes no code.
//
// How it works. A region stays scalar if the options say so, if only one item of a row has work, or
// if its items may wait for one another. For any other, width_policy.hpp takes several registers of
// items to hide latency, as far as the live values fit. The masked form is at most one register
// wide, unless its loop mostly waits. A long region gets only one of the two forms, to save compile
// time.
//
// A region with sub-group operations is as wide as a sub-group, whatever the options say.
//
// Why it is correct. Work-items may run in any order between barriers, so every width gives a
// result that OpenCL allows. But lanes run in lockstep, and one that waited for another would never
// finish. So `--width` overrides the estimates of speed, and not the test for waiting or the limits
// on size. In a region with sub-group operations, outline-waits deals with those that wait.
//
// Cost. One analysis copy at a register's width, and one for each wider width that is tried, up to
// 64 lanes. A region whose busiest loop gathers also goes through LLVM's loop vectorizer once.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void choose_width(llvm::Function &region, Compilation &compilation);

} // namespace cpudev::compiler
