#include "workgroup/stack_variables.hpp"

#include "analysis/pointer_webs.hpp"
#include "analysis/private_memory.hpp"
#include "ir/intrinsics.hpp"
#include "ir/subroutine.hpp"
#include "workgroup/shared_tails.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Copying more at every barrier would cost more than the callee's gathers.
constexpr uint64_t most_shadowed_bytes = 512;

bool computes_address(const Value *value) {
  return isa<GetElementPtrInst, AddrSpaceCastInst>(value);
}

/// No use shares a block with a barrier.
SmallVector<Instruction *> barriers_between_uses(const PointerWeb &web,
                                                 ArrayRef<Instruction *> barriers) {
  df_iterator_default_set<BasicBlock *> after_use;
  df_iterator_default_set<BasicBlock *> before_use;
  const auto walk = [](auto &&blocks) { for_each(blocks, [](const BasicBlock *) {}); };
  for (Value *pointer : web.pointers) {
    for (User *user : pointer->users()) {
      if (computes_address(user)) {
        continue;
      }
      walk(depth_first_ext(cast<Instruction>(user)->getParent(), after_use));
      walk(inverse_depth_first_ext(cast<Instruction>(user)->getParent(), before_use));
    }
  }
  return to_vector_of<Instruction *>(make_filter_range(barriers, [&](Instruction *barrier) {
    return after_use.contains(barrier->getParent()) && before_use.contains(barrier->getParent());
  }));
}

void copy_variable(AllocaInst &to, AllocaInst &from, uint64_t granule, Instruction &before) {
  IRBuilder<> builder(&before);
  const auto [inside, index] =
      SplitBlockAndInsertSimpleForLoop(builder.getInt64(private_stride(from) / granule), &before);
  builder.SetInsertPoint(inside);
  Type *type = builder.getIntNTy(granule * 8);
  const Align alignment = commonAlignment(from.getAlign(), granule);
  Value *value =
      builder.CreateAlignedLoad(type, builder.CreateInBoundsGEP(type, &from, index), alignment);
  builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(type, &to, index), alignment);
}

void add_shadow(AllocaInst &variable, uint64_t granule, ArrayRef<Instruction *> crossed) {
  auto *shadow = cast<AllocaInst>(variable.clone());
  shadow->insertAfter(&variable);
  for (Instruction *barrier : crossed) {
    copy_variable(*shadow, variable, granule, *barrier);
    copy_variable(variable, *shadow, granule, *barrier->getNextNode());
  }
}

bool reaches_subroutine(const PointerWeb &web) {
  return any_of(web.pointers, [](const Value *pointer) {
    return any_of(pointer->users(),
                  [](const User *user) { return called_subroutine(*cast<Instruction>(user)); });
  });
}

} // namespace

void sink_addresses(Value &pointer) {
  for (User *user : to_vector_of<User *>(pointer.users())) {
    if (!computes_address(user)) {
      continue;
    }
    auto *step = cast<Instruction>(user);
    sink_addresses(*step);
    // A phi that has several edges from one block needs the same value on each.
    DenseMap<Instruction *, Instruction *> copies;
    for (Use &use : make_early_inc_range(step->uses())) {
      auto *place = cast<Instruction>(use.getUser());
      place = isa<PHINode>(place) ? block_of_use(use)->getTerminator() : place;
      Instruction *&copy = copies[place];
      if (!copy) {
        copy = step->clone();
        copy->insertBefore(place);
      }
      use.set(copy);
    }
    step->eraseFromParent();
  }
}

SmallVector<AllocaInst *> keep_on_stack(Function &item) {
  SmallVector<AllocaInst *> kept;
  if (subroutine_calls(item).empty()) {
    return kept;
  }
  const auto barriers = to_vector_of<Instruction *>(
      make_pointer_range(make_filter_range(instructions(item), is_barrier)));
  for (Instruction *barrier : barriers) {
    isolate_barrier(*barrier);
  }
  PointerWebs webs;
  for (AllocaInst *variable : private_variables(item)) {
    if (is_contained(kept, variable)) {
      continue;
    }
    const PointerWeb web = webs.web_of(*variable);
    if (web.granule == 0 || !reaches_subroutine(web)) {
      continue;
    }
    const SmallVector<Instruction *> crossed = barriers_between_uses(web, barriers);
    const auto resists_shadow = [](const Value *pointer) {
      const auto *root = dyn_cast<AllocaInst>(pointer);
      return root ? private_stride(*root) > most_shadowed_bytes
                  : isa<PHINode, SelectInst, FreezeInst>(pointer);
    };
    if (!crossed.empty() && any_of(web.pointers, resists_shadow)) {
      continue;
    }
    for (Value *root : to_vector(make_filter_range(web.pointers, IsaPred<AllocaInst>))) {
      kept.push_back(cast<AllocaInst>(root));
      sink_addresses(*root);
      if (!crossed.empty() && private_stride(*kept.back()) != 0) {
        add_shadow(*kept.back(), web.granule, crossed);
      }
    }
  }
  return kept;
}

} // namespace cpudev::compiler
