#include "transforms/set_target_attributes.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// By these the back end would relax all of a function, the built-ins inlined in it too. The
/// program's own instructions each carry flags that say the same.
constexpr StringRef relaxing_attributes[]{"approx-func-fp-math", "no-infs-fp-math",
                                          "no-nans-fp-math", "no-signed-zeros-fp-math",
                                          "unsafe-fp-math"};

} // namespace

void set_target_attributes(Function &function, Compilation &compilation) {
  const Machine &machine = compilation.machine;
  AttrBuilder attributes(function.getContext());
  attributes.addAttribute("target-cpu", machine.llvm().getTargetCPU());
  attributes.addAttribute("target-features", machine.llvm().getTargetFeatureString());
  attributes.addAttribute("tune-cpu", machine.tuning());
  if (machine.has("avx512f")) {
    attributes.addAttribute("prefer-vector-width", "512");
    attributes.addAttribute("min-legal-vector-width", "512");
  }
  // LLVM's estimates of quotients and roots are wrong towards both ends of the range.
  attributes.addAttribute("reciprocal-estimates", "none");
  // Each launch chooses whether subnormals count as zero, so a comparison with zero must not become
  // a test of bits.
  attributes.addAttribute("denormal-fp-math", "dynamic,dynamic");
  // A large frame must not jump over the stack's guard page.
  attributes.addAttribute("probe-stack", "inline-asm");
  // For debuggers and profilers.
  attributes.addUWTableAttr(UWTableKind::Async);
  function.addFnAttrs(attributes);
  for (const StringRef name : relaxing_attributes) {
    function.removeFnAttr(name);
  }
}

} // namespace cpudev::compiler
