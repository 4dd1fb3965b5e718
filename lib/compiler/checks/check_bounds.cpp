#include "checks/check_bounds.hpp"

#include "checks/accesses.hpp"
#include "checks/provenance.hpp"
#include "ir/image.hpp"
#include "target/image.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

Value *is_allowed(IRBuilderBase &builder, const CheckedAccess &access, Provenance::Origin origin) {
  const auto field = [&](size_t offset) { return object_field(builder, origin.object, offset); };
  Value *size = builder.CreateZExt(access.size, builder.getInt64Ty());
  Value *room = field((access.flags & CheckSite::writes) != 0 ? offsetof(CheckedObject, writable)
                                                              : offsetof(CheckedObject, readable));
  // The number of offsets at which the access fits.
  Value *places = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, room,
                                                builder.CreateSub(size, builder.getInt64(1)));
  if (access.alignment > 1) {
    // This is mostly the same for all work-items, and leaves them the one comparison.
    Value *excess =
        builder.CreateAnd(builder.CreateAnd(origin.offset, access.alignment.value() - 1),
                          field(offsetof(CheckedObject, aligned_bits)));
    places = builder.CreateSelect(builder.CreateIsNull(excess), places, builder.getInt64(0));
  }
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
  for (unsigned axis = 0; axis < (writes ? type.axes() : type.dimensions); ++axis) {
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

} // namespace

void check_bounds(Module &module, Compilation &compilation) {
  CheckCalls calls(module);
  for (Function *function : functions_to_check(module, compilation, target::check_bounds)) {
    Provenance provenance(*function, calls, compilation);
    // All origins come first, since a guard takes the place of a pointer that was loaded.
    SmallVector<std::pair<Instruction *, SmallVector<Provenance::Origin, 2>>> all;
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(*function)))) {
      auto &origins = all.emplace_back(instruction, SmallVector<Provenance::Origin, 2>()).second;
      for (const CheckedAccess &access : accesses_of(*instruction)) {
        origins.push_back(provenance.of(access.pointer));
      }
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
