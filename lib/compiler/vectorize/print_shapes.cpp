#include "vectorize/print_shapes.hpp"

#include "vectorize/choose_gather_or_block.hpp"

#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/FormattedStream.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

// Both are in the order of their enumerations.
constexpr StringLiteral check_names[] = {"operands hold", "in-range",  "same-result",
                                         "same-distance", "unclamped", "misses",
                                         "bits-clear",    "bits-set",  "selected"};
constexpr StringLiteral access_names[] = {"uniform", "consecutive", "reversed",
                                          "spaced",  "scattered",   "lane-by-lane"};
static_assert(std::size(check_names) == static_cast<size_t>(Check::Selected) + 1);
static_assert(std::size(access_names) == static_cast<size_t>(Access::LaneByLane) + 1);

class ShapeAnnotator : public AssemblyAnnotationWriter {
public:
  explicit ShapeAnnotator(const Shapes &shapes) : shapes_(shapes) {}

  void emitBasicBlockStartAnnot(const BasicBlock *block, formatted_raw_ostream &stream) override {
    const FlowNode &entered = shapes_.flow().entered_node(block);
    if (entered.divergent_join) {
      stream << "  ; divergent join\n";
    }
    if (entered.loop) {
      stream << (entered.diverges ? "  ; divergent loop\n" : "  ; uniform loop\n");
    }
    if (!shapes_.flow().block_node(block).has_all_lanes) {
      stream << "  ; masked\n";
    }
  }

  void printInfoComment(const Value &value, formatted_raw_ostream &stream) override {
    const auto &instruction = cast<Instruction>(value);
    const auto *branch = dyn_cast<BranchInst>(&instruction);
    const bool is_access = isa<LoadInst, StoreInst>(instruction);
    const bool has_shape = !instruction.getType()->isVoidTy();
    if (!has_shape && !is_access && !(branch && branch->isConditional())) {
      return;
    }
    stream.PadToColumn(comment_column);
    if (has_shape) {
      print_shape(instruction, stream << "; ");
    }
    if (is_access) {
      stream << "; " << access_names[static_cast<size_t>(classify_access(instruction, shapes_))]
             << " access";
    }
    if (branch) {
      stream << "; "
             << (shapes_.flow().block_node(branch->getParent()).diverges ? "divergent" : "uniform")
             << " branch";
    }
  }

private:
  void print_shape(const Instruction &instruction, raw_ostream &stream) const {
    const Derivation &derivation = shapes_.derivation(instruction);
    const Shape &shape = derivation.shape;
    if (!shape.is_strided()) {
      stream << "varying";
      return;
    }
    if (shape.stride == 0) {
      stream << "uniform";
    } else {
      stream << "stride " << shape.stride;
    }
    if (shape.conditional || derivation.check != Check::None) {
      stream << (shape.conditional ? ", if " : ", speculating ")
             << check_names[static_cast<size_t>(derivation.check)];
    }
  }

  static constexpr unsigned comment_column = 70;

  const Shapes &shapes_;
};

} // namespace

void print_shapes(const Function &function, const Shapes &shapes, raw_ostream &stream) {
  ShapeAnnotator annotator(shapes);
  function.print(stream, &annotator);
}

} // namespace cpudev::compiler
