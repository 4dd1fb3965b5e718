#include "checks/check_bounds.hpp"

#include "checks/accesses.hpp"
#include "checks/intervals.hpp"
#include "checks/provenance.hpp"
#include "ir/facts.hpp"
#include "ir/image.hpp"
#include "target/image.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

Value *is_allowed(IRBuilderBase &builder, const CheckedAccess &access, Provenance::Origin origin) {
  const auto field = [&](size_t offset) { return object_field(builder, origin.object, offset); };
  Value *size = builder.CreateZExt(access.size, builder.getInt64Ty());
  Value *room = field((access.flags & CheckSite::writes) != 0 ? offsetof(CheckedObject, writable)
                                                              : offsetof(CheckedObject, readable));
  Value *last_byte = builder.CreateSub(size, builder.getInt64(1));
  if (access.alignment > 1) {
    // A misaligned access counts as longer than any object. This is mostly invariant, and leaves a
    // loop the one comparison. Of a select, LLVM would make a second branch.
    Value *aligned_bits = field(offsetof(CheckedObject, aligned_bits));
    Value *excess = builder.CreateAnd(
        builder.CreateAnd(origin.offset, access.alignment.value() - 1), aligned_bits);
    last_byte = builder.CreateOr(builder.CreateNeg(excess), last_byte);
  }
  // The number of offsets at which the access fits.
  Value *places = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, room, last_byte);
  Value *fits = builder.CreateICmpULT(origin.offset, places);
  return isa<ConstantInt>(size) && size != builder.getInt64(0)
             ? fits
             : builder.CreateOr(fits, builder.CreateIsNull(size));
}

void guard_access(Instruction &instruction, const CheckedAccess &access, Provenance::Origin origin,
                  CheckCalls &calls) {
  IRBuilder<> builder(&instruction);
  BasicBlock *before = instruction.getParent();
  Instruction *allowed = nullptr;
  Instruction *refused = nullptr;
  SplitBlockAndInsertIfThenElse(is_allowed(builder, access, origin), &instruction, &allowed,
                                &refused,
                                MDBuilder(builder.getContext()).createLikelyBranchWeights());
  mark_as_check(*before->getTerminator());
  if (!instruction.getType()->isVoidTy()) {
    builder.SetInsertPoint(&instruction);
    PHINode *result = builder.CreatePHI(instruction.getType(), 2);
    instruction.replaceAllUsesWith(result);
    result->addIncoming(&instruction, allowed->getParent());
    result->addIncoming(Constant::getNullValue(instruction.getType()), refused->getParent());
  }
  instruction.moveBefore(allowed);
  builder.SetInsertPoint(refused);
  calls.call(builder, CheckService::RefuseAccess,
             {calls.site(instruction.getDebugLoc(), access.flags),
              ask_item(builder, ItemIntrinsic::GlobalLinearId), origin.object, origin.offset,
              access.size});
}

/// The pixel on `axis` that the coordinate falls in.
Value *pixel_on_axis(IRBuilderBase &builder, Value *coordinates, unsigned axis, Value *scale) {
  Value *coordinate = coordinates->getType()->isVectorTy()
                          ? builder.CreateExtractElement(coordinates, axis)
                          : coordinates;
  if (coordinate->getType()->isIntegerTy()) {
    return builder.CreateSExt(coordinate, builder.getInt64Ty());
  }
  Value *scaled =
      builder.CreateFMul(coordinate, builder.CreateUIToFP(scale, coordinate->getType()));
  return builder.CreateIntrinsic(builder.getInt64Ty(), Intrinsic::fptosi_sat,
                                 builder.CreateUnaryIntrinsic(Intrinsic::floor, scaled));
}

void watch_pixel(Instruction &call, bool writes, CheckCalls &calls) {
  IRBuilder<> builder(&call);
  Value *image = call.getOperand(0);
  const target::ImageType &type =
      target::image_types.at(cast<ConstantInt>(call.getOperand(1))->getZExtValue());
  Value *sampler = writes ? builder.getInt64(0)
                          : builder.CreatePtrToInt(call.getOperand(3), builder.getInt64Ty());
  const auto sampler_has = [&](uint64_t bits) {
    return builder.CreateIsNotNull(builder.CreateAnd(sampler, bits));
  };
  constexpr ImageField extents[]{ImageField::Width, ImageField::Height, ImageField::Depth};
  SmallVector<Value *> pixel(std::size(extents), builder.getInt64(0));
  Value *is_outside = builder.getFalse();
  // A read clamps the layer of an array.
  const unsigned axes = writes ? type.axes() : type.dimensions;
  for (unsigned axis = 0; axis < axes && axis < std::size(extents); ++axis) {
    Value *extent =
        builder.CreateZExt(call_image_field(builder, image, extents[axis]), builder.getInt64Ty());
    pixel[axis] = pixel_on_axis(builder, call.getOperand(2), axis,
                                builder.CreateSelect(sampler_has(target::Sampler::normalized_bit),
                                                     extent, builder.getInt64(1)));
    is_outside = builder.CreateOr(builder.CreateICmpUGE(pixel[axis], extent), is_outside);
  }
  Value *is_caught = sampler_has(target::Sampler::addressing_mask);
  build_rarely(builder, builder.CreateAnd(is_outside, builder.CreateNot(is_caught)), [&] {
    const auto *parameter = dyn_cast<Argument>(image);
    const uint32_t flags =
        CheckSite::accesses_image | (writes ? CheckSite::writes : CheckSite::reads);
    calls.call(builder, CheckService::RefusePixel,
               {calls.site(call.getDebugLoc(), flags),
                ask_item(builder, ItemIntrinsic::GlobalLinearId),
                builder.getInt64(parameter ? parameter->getArgNo() : UINT64_MAX), pixel[0],
                pixel[1], pixel[2]});
  });
}

/// An instruction, with the origin of each of its accesses.
struct Guarded {
  Instruction *instruction;
  SmallVector<Provenance::Origin, 2> origins;
};

/// A condition in the entry block under which no work-item makes the access badly, or null.
Value *proof_of(const CheckedAccess &access, Provenance::Origin origin, BasicBlock &block,
                Intervals &intervals) {
  Function &kernel = *block.getParent();
  SmallVector<Value *> steps;
  for (auto *sum = dyn_cast<BinaryOperator>(origin.offset); sum && !intervals.is_invariant(sum);
       sum = dyn_cast<BinaryOperator>(origin.offset)) {
    if (sum->getOpcode() != Instruction::Add ||
        computeKnownBits(sum->getOperand(1), kernel.getDataLayout()).countMinTrailingZeros() <
            Log2(access.alignment)) {
      break;
    }
    steps.push_back(sum->getOperand(1));
    origin.offset = sum->getOperand(0);
  }
  // The first step may have been folded with a base of zero.
  if (!intervals.is_invariant(origin.offset) &&
      computeKnownBits(origin.offset, kernel.getDataLayout()).countMinTrailingZeros() >=
          Log2(access.alignment)) {
    steps.push_back(std::exchange(origin.offset, Constant::getNullValue(origin.offset->getType())));
  }
  if (!isa<ConstantInt>(access.size) || !intervals.is_invariant(origin.object) ||
      !intervals.is_invariant(origin.offset)) {
    return nullptr;
  }
  const Intervals::Interval distance = intervals.of_sum(steps, &block);
  if (!distance.is_bounded()) {
    return nullptr;
  }
  IRBuilder<> builder(kernel.getEntryBlock().getTerminator());
  const auto allows = [&](Value *bound) {
    Value *step = builder.CreateAnd(intervals.to_integer(bound), -access.alignment.value());
    return is_allowed(builder, access, {origin.object, builder.CreateAdd(origin.offset, step)});
  };
  Value *allows_lowest = allows(distance.low);
  return builder.CreateAnd(allows_lowest, allows(distance.high));
}

/// Gives the kernel a second body, without the guards that a test in its entry makes needless.
/// `all` then lists what needs guards in either body.
void add_proven_body(Function &kernel, SmallVector<Guarded> &all, CheckCalls &calls) {
  BasicBlock &entry = kernel.getEntryBlock();
  IRBuilder<> builder(entry.getTerminator());
  Intervals intervals(kernel);
  SmallVector<Value *> proofs;
  SmallVector<Guarded> unproven;
  for (Guarded guarded : all) {
    for (auto [access, origin] : zip(accesses_of(*guarded.instruction), guarded.origins)) {
      if (Value *proof =
              origin.object == calls.anything()
                  ? nullptr
                  : proof_of(access, origin, *guarded.instruction->getParent(), intervals)) {
        proofs.push_back(proof);
        origin.object = calls.anything();
      }
    }
    unproven.push_back(std::move(guarded));
  }
  if (proofs.empty()) {
    return;
  }
  ValueToValueMapTy twins;
  SmallVector<BasicBlock *> body(make_pointer_range(drop_begin(kernel)));
  for (BasicBlock *&block : body) {
    BasicBlock *twin = CloneBasicBlock(block, twins, ".proven", &kernel);
    twins[std::exchange(block, twin)] = twin;
  }
  remapInstructionsInBlocks(body, twins);
  const auto twin_of = [&](Value *value) { return twins.count(value) ? &*twins[value] : value; };
  for (Guarded &guarded : unproven) {
    guarded.instruction = cast<Instruction>(twin_of(guarded.instruction));
    for (Provenance::Origin &origin : guarded.origins) {
      origin = {twin_of(origin.object), twin_of(origin.offset)};
    }
    all.push_back(std::move(guarded));
  }
  BasicBlock *start = entry.getSingleSuccessor();
  builder.CreateCondBr(builder.CreateAnd(proofs), cast<BasicBlock>(twins[start]), start,
                       MDBuilder(builder.getContext()).createLikelyBranchWeights());
  entry.getTerminator()->eraseFromParent();
}

/// The other checks cost far more than the guards do.
bool is_worth_two_bodies(const Function &function, const Compilation &compilation) {
  constexpr unsigned most_instructions = 4000;
  return is_at(Stage::Kernel, function) && compilation.options.optimize &&
         compilation.options.checks == target::check_bounds &&
         function.getInstructionCount() <= most_instructions;
}

} // namespace

void check_bounds(Module &module, Compilation &compilation) {
  CheckCalls calls(module);
  for (Function *function : functions_to_check(module, compilation, target::check_bounds)) {
    const bool has_two_bodies = is_worth_two_bodies(*function, compilation);
    if (has_two_bodies) {
      removeUnreachableBlocks(*function);
      // Each side of a branch gets a block, in which its condition is known.
      SplitAllCriticalEdges(*function);
      BasicBlock &entry = function->getEntryBlock();
      BasicBlock *body = entry.splitBasicBlock(entry.begin());
      for (Instruction &instruction : make_early_inc_range(*body)) {
        if (isa<AllocaInst>(instruction) && isa<Constant>(instruction.getOperand(0))) {
          instruction.moveBefore(entry.getTerminator());
        }
      }
    }
    Provenance provenance(*function, calls, compilation);
    // All origins come first, since a guard takes the place of a pointer that was loaded.
    SmallVector<Guarded> all;
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(*function)))) {
      if (const auto accesses = accesses_of(*instruction);
          !accesses.empty() || image_operation(*instruction)) {
        all.push_back({instruction, {}});
        for (const CheckedAccess &access : accesses) {
          all.back().origins.push_back(provenance.of(access.pointer));
        }
      }
    }
    if (has_two_bodies) {
      add_proven_body(*function, all, calls);
    }
    // Splitting a block moves what follows, so going backwards moves little.
    for (const auto &[instruction, origins] : reverse(all)) {
      for (const auto &[access, origin] : zip(accesses_of(*instruction), origins)) {
        if (origin.object != calls.anything()) {
          guard_access(*instruction, access, origin, calls);
        }
      }
      if (const auto operation = image_operation(*instruction);
          operation && operation != ImageOperation::Field) {
        watch_pixel(*instruction, operation == ImageOperation::Write, calls);
      }
    }
  }
}

} // namespace cpudev::compiler
