#include "transforms/mark_variables.hpp"

#include "ir/debug_marks.hpp"
#include "ir/intrinsics.hpp"
#include "ir/item.hpp"
#include "ir/variable_layout.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr std::pair<StringLiteral, ItemIntrinsic> shown_ids[] = {
    {"global_id", ItemIntrinsic::GlobalId},
    {"local_id", ItemIntrinsic::LocalId},
    {"group_id", ItemIntrinsic::GroupId}};

/// Clang names the address space by an operation that gdb lacks. Here all spaces are one.
DIExpression *without_address_space(DIExpression *expression) {
  const ArrayRef<uint64_t> steps = expression->getElements();
  const bool names_space = steps.size() >= 4 && steps[0] == dwarf::DW_OP_constu &&
                           steps[2] == dwarf::DW_OP_swap && steps[3] == dwarf::DW_OP_xderef;
  return names_space ? DIExpression::get(expression->getContext(), steps.drop_front(4))
                     : expression;
}

bool is_image_type(const DIType *type) {
  while (const auto *derived = dyn_cast_or_null<DIDerivedType>(type)) {
    type = derived->getBaseType();
  }
  return type && type->getName().starts_with("opencl_image");
}

/// A struct, since gdb would compare an array's address with a number and never complain.
DIType *make_id_type(Module &module) {
  DIBuilder debug(module);
  DIType *number = debug.createBasicType("unsigned long", 64, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata *, axes> members;
  for (const char *name : {"x", "y", "z"}) {
    members.push_back(debug.createMemberType(nullptr, name, nullptr, 0, 64, 0, 64 * members.size(),
                                             DINode::FlagZero, number));
  }
  return debug.createStructType(nullptr, "work_item_id", nullptr, 0, uint64_t{64} * axes, 0,
                                DINode::FlagZero, nullptr, debug.getOrCreateArray(members));
}

struct SharedVariable {
  GlobalVariable *storage;
  DIGlobalVariable *description;
  /// Null for one of the whole program.
  DISubprogram *owner;
};

/// Returns those that need marks. The others are constants, and keep their own descriptions.
SmallVector<SharedVariable> take_shared_variables(Module &module) {
  SmallVector<SharedVariable> shared;
  DenseMap<Metadata *, Metadata *> replacements;
  for (GlobalVariable &variable : module.globals()) {
    SmallVector<DIGlobalVariableExpression *, 1> records;
    variable.getDebugInfo(records);
    variable.eraseMetadata(LLVMContext::MD_dbg);
    for (DIGlobalVariableExpression *record : records) {
      auto *scope = dyn_cast_or_null<DILocalScope>(record->getVariable()->getScope());
      if (scope || variable_offset(variable)) {
        shared.push_back(
            {&variable, record->getVariable(), scope ? scope->getSubprogram() : nullptr});
        replacements[record] = nullptr;
      } else {
        auto *plain =
            DIGlobalVariableExpression::get(module.getContext(), record->getVariable(),
                                            without_address_space(record->getExpression()));
        variable.addDebugInfo(plain);
        replacements[record] = plain;
      }
    }
  }
  for (DICompileUnit *unit : module.debug_compile_units()) {
    SmallVector<Metadata *> kept;
    for (Metadata *record : unit->getGlobalVariables()) {
      if (Metadata *replacement = replacements.try_emplace(record, record).first->second) {
        kept.push_back(replacement);
      }
    }
    unit->replaceGlobalVariables(MDTuple::get(module.getContext(), kept));
  }
  return shared;
}

/// Recursive functions, and those that can run outside a kernel.
SmallPtrSet<const Function *, 8> functions_without_marks(Module &module) {
  CallGraph calls(module);
  SmallPtrSet<const Function *, 8> found;
  for (auto cycle = scc_begin(&calls); !cycle.isAtEnd(); ++cycle) {
    for (CallGraphNode *node : *cycle) {
      const Function *function = node->getFunction();
      if (function && cycle.hasCycle()) {
        found.insert(function);
      } else if (function && !is_at(Stage::Kernel, *function) && function->hasAddressTaken()) {
        for (const CallGraphNode *callee : depth_first(node)) {
          found.insert(callee->getFunction());
        }
      }
    }
  }
  return found;
}

/// The new code has no line, so a debugger takes it for part of the prologue.
class FunctionMarker {
public:
  explicit FunctionMarker(Function &function)
      : function_(function), scope_(*function.getSubprogram()), builder_(function.getContext()),
        start_(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {}

  void mark_own_variables() {
    SmallPtrSet<const Metadata *, 16> marked;
    for (Instruction &instruction : instructions(function_)) {
      for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
        DILocalVariable *variable = record.getVariable();
        Value *address = record.isDbgDeclare() ? record.getAddress() : nullptr;
        if (!address || !address->getType()->isPointerTy() || isa<UndefValue>(address) ||
            record.getExpression()->isFragment() || is_image_type(variable->getType())) {
          continue;
        }
        address = address->stripPointerCasts();
        const auto *source = dyn_cast<Instruction>(address);
        if (source && !isa<AllocaInst>(source)) {
          continue;
        }
        const bool exists_at_start =
            !source || (source->getParent() == start_->getParent() && source->comesBefore(start_));
        add_mark({address, variable, without_address_space(record.getExpression())},
                 exists_at_start ? start_ : cast<Instruction>(address)->getNextNode(),
                 record.getDebugLoc().getInlinedAt());
        marked.insert(variable);
        if (variable->getScope() == &scope_) {
          names_.insert(variable->getName());
        }
      }
    }
    // Vector code describes a variable anew, and must not have the old description beside that.
    auto unmarked = to_vector_of<Metadata *>(scope_.getRetainedNodes());
    erase_if(unmarked, [&](const Metadata *node) { return marked.contains(node); });
    scope_.replaceRetainedNodes(MDTuple::get(function_.getContext(), unmarked));
  }

  /// The function's own come first, as they hide the program's.
  void mark_shared_variables(ArrayRef<SharedVariable> shared) {
    for (const DISubprogram *owner : {&scope_, static_cast<DISubprogram *>(nullptr)}) {
      for (const SharedVariable &variable : shared) {
        const StringRef name = variable.description->getName();
        if (variable.owner == owner && !name.empty() && names_.insert(name).second) {
          add_variable(variable.storage, name, variable.description->getType());
        }
      }
    }
  }

  void mark_ids(DIType *type) {
    Type *triple = ArrayType::get(builder_.getInt64Ty(), axes);
    for (const auto &[name, intrinsic] : shown_ids) {
      builder_.SetInsertPoint(function_.getEntryBlock().begin());
      AllocaInst *id = builder_.CreateAlloca(triple, nullptr, name);
      move_to(start_);
      Function *query = declare_intrinsic(*function_.getParent(), intrinsic);
      for (unsigned axis = 0; axis < axes; ++axis) {
        Value *value = builder_.CreateCall(query, builder_.getInt32(axis));
        builder_.CreateStore(value, builder_.CreateConstInBoundsGEP2_32(triple, id, 0, axis));
      }
      const bool is_taken = names_.contains(name) || function_.getParent()->getNamedGlobal(name);
      add_variable(id, ((is_taken ? "__" : "") + name).str(), type);
    }
  }

  void mark_lines() {
    for (Instruction &instruction : instructions(function_)) {
      const DebugLoc &location = instruction.getDebugLoc();
      if ((instruction.isTerminator() || is_barrier(instruction)) && location &&
          location.getLine() != 0) {
        builder_.SetInsertPoint(&instruction);
        emit_line_mark(builder_);
      }
    }
  }

private:
  void move_to(Instruction *place) {
    builder_.SetInsertPoint(place);
    builder_.SetCurrentDebugLocation({});
  }

  void add_mark(const VariableMark &mark, Instruction *place, DILocation *inlined_at) {
    move_to(place);
    mark.emit(builder_)->setDebugLoc(
        DILocation::get(function_.getContext(), 0, 0, mark.variable->getScope(), inlined_at));
  }

  void add_variable(Value *address, StringRef name, DIType *type) {
    LLVMContext &context = function_.getContext();
    auto *variable = DILocalVariable::get(context, &scope_, name, scope_.getFile(),
                                          scope_.getLine(), type, 0, DINode::FlagZero, 0, nullptr);
    add_mark({address, variable, DIExpression::get(context, {})}, start_, nullptr);
  }

  Function &function_;
  DISubprogram &scope_;
  IRBuilder<> builder_;
  Instruction *start_;
  /// Those that the function's outermost block has.
  StringSet<> names_;
};

} // namespace

void mark_variables(Module &module, Compilation &compilation) {
  if (!shows_variables(compilation.options)) {
    return;
  }
  const SmallVector<SharedVariable> shared = take_shared_variables(module);
  const SmallPtrSet<const Function *, 8> left_alone = functions_without_marks(module);
  DIType *id_type = make_id_type(module);
  for (Function &function : module) {
    const DISubprogram *scope = function.getSubprogram();
    if (scope && scope->getUnit()->getEmissionKind() == DICompileUnit::FullDebug &&
        !left_alone.contains(&function)) {
      FunctionMarker marker(function);
      marker.mark_own_variables();
      marker.mark_shared_variables(shared);
      marker.mark_ids(id_type);
      marker.mark_lines();
      fact::debuggable.set(function);
    }
    for (Instruction &instruction : instructions(function)) {
      instruction.dropDbgRecords();
    }
  }
}

} // namespace cpudev::compiler
