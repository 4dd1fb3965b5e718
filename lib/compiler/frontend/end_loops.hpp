// Makes the end of each loop statement visible in the IR, for transforms/anchor_loops.hpp. Clang
// sends a `continue` straight to the header of a loop that has no increment. In the IR, `f()` would
// then look the same here as after the loop:
//
//   for (;;) { if (c) continue; f(); break; }
//
// So such a loop gets an increment that does nothing, whose block Clang puts after the whole body.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace cpudev::compiler {

/// It changes the syntax tree, so it must come before the consumer that generates code.
std::unique_ptr<clang::ASTConsumer> make_loop_ender();

} // namespace cpudev::compiler
