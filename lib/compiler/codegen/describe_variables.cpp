#include "codegen/describe_variables.hpp"

#include "ir/debug_marks.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

class VariableDeclarer {
public:
  explicit VariableDeclarer(Function &function) : entry_(function.getEntryBlock()) {}

  void declare(const VariableMark &mark, Instruction &call) {
    const auto [known, is_new] =
        slots_.try_emplace({mark.variable, call.getDebugLoc().getInlinedAt()}, nullptr);
    Value *address = mark.address->stripPointerCasts();
    const auto *on_stack = dyn_cast<AllocaInst>(address);
    if (is_new && on_stack && on_stack->isStaticAlloca()) {
      add_record(address, mark, mark.expression, call);
      return;
    }
    AllocaInst *&slot = known->second;
    IRBuilder<> builder(&entry_, entry_.begin());
    builder.SetCurrentDebugLocation({});
    if (is_new) {
      slot = builder.CreateAlloca(builder.getPtrTy());
      builder.CreateStore(Constant::getNullValue(builder.getPtrTy()), slot);
      add_record(slot, mark, DIExpression::prepend(mark.expression, DIExpression::DerefBefore),
                 call);
    }
    if (slot) {
      // A form that resumes after a yield runs its first block again, but not its marks.
      const auto *source = dyn_cast<Instruction>(address);
      const bool is_early =
          call.getParent() != &entry_ && (!source || source->getParent() == &entry_);
      builder.SetInsertPoint(is_early ? entry_.getTerminator() : &call);
      builder.SetCurrentDebugLocation({});
      builder.CreateStore(address, slot);
    }
  }

private:
  static void add_record(Value *address, const VariableMark &mark, DIExpression *expression,
                         Instruction &call) {
    call.getParent()->insertDbgRecordBefore(
        DbgVariableRecord::createDVRDeclare(address, mark.variable, expression, call.getDebugLoc()),
        call.getIterator());
  }

  BasicBlock &entry_;
  /// By the variable and the inlined call that it belongs to. Null for one on the stack.
  DenseMap<std::pair<DILocalVariable *, DILocation *>, AllocaInst *> slots_;
};

void copy_scopes(Function &function, DISubprogram &scope) {
  Module &module = *function.getParent();
  DebugInfoFinder found;
  found.processSubprogram(&scope);
  for (const Instruction &instruction : instructions(function)) {
    found.processInstruction(module, instruction);
  }
  ValueToValueMapTy copies;
  for (DICompileUnit *unit : found.compile_units()) {
    copies.MD()[unit].reset(unit);
  }
  for (DIType *type : found.types()) {
    copies.MD()[type].reset(type);
  }
  ValueMapper mapper(copies, RF_IgnoreMissingLocals);
  auto *own = cast<DISubprogram>(mapper.mapMDNode(scope));
  function.setSubprogram(own);
  for (Instruction &instruction : instructions(function)) {
    mapper.remapInstruction(instruction);
    mapper.remapDbgRecordRange(&module, instruction.getDbgRecordRange());
    // LLVM demands a location of any call that it could inline.
    if (isa<CallInst>(instruction) && !instruction.getDebugLoc()) {
      instruction.setDebugLoc(DILocation::get(module.getContext(), 0, 0, own));
    }
  }
}

/// Only then does gdb take the end of a prologue from the line table. Debian puts its name first.
void name_clang_as_producer(DICompileUnit &unit) {
  constexpr unsigned producer_operand = 1;
  if (!unit.getProducer().starts_with("clang ")) {
    unit.replaceOperandWith(
        producer_operand,
        MDString::get(unit.getContext(), ("clang (" + unit.getProducer() + ")").str()));
  }
}

/// The back end ends the prologue at the first line that it emits.
void put_dominators_first(Function &function) {
  BasicBlock *previous = nullptr;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    if (previous) {
      block->moveAfter(previous);
    }
    previous = block;
  }
}

void replace_marks(Function &function, ArrayRef<Instruction *> marks) {
  DISubprogram *scope =
      function.getSubprogram() ? function.getSubprogram() : fact::scope.of(function);
  VariableDeclarer declarer(function);
  for (Instruction *call : marks) {
    if (!scope || !call->getDebugLoc()) {
      // It was inlined into a function that has no debug information.
    } else if (const std::optional<VariableMark> mark = VariableMark::of(*call)) {
      declarer.declare(*mark, *call);
    } else {
      IRBuilder<> builder(call);
      builder.CreateCall(
          InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "nop", "", true));
    }
    call->eraseFromParent();
  }
  if (scope) {
    // Without it, a variable's place is wrong while a prologue or an epilogue runs.
    function.addFnAttr("frame-pointer", "all");
    put_dominators_first(function);
    copy_scopes(function, *scope);
    name_clang_as_producer(*scope->getUnit());
  }
}

} // namespace

void describe_variables(Module &module) {
  if (module.debug_compile_units().empty()) {
    return;
  }
  for (Function &function : module) {
    const auto marks = to_vector_of<Instruction *>(
        make_pointer_range(make_filter_range(instructions(function), is_debug_mark)));
    if (!marks.empty()) {
      replace_marks(function, marks);
    }
  }
}

} // namespace cpudev::compiler
