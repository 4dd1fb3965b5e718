#include "transforms/lower_images.hpp"

#include "common/failure.hpp"
#include "ir/cloning.hpp"
#include "ir/folding_builder.hpp"
#include "ir/image.hpp"
#include "ir/source_name.hpp"
#include "transforms/image_access.hpp"
#include "transforms/inline_calls.hpp"
#include "transforms/optimize.hpp"
#include "transforms/pixel_formats.hpp"
#include "transforms/split_coordinates.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <map>

namespace cpudev::compiler {
using namespace llvm;

namespace {

using Descriptor = std::array<Value *, descriptor_members>;
constexpr unsigned format_member = to_underlying(ImageField::Format);

Constant *handle_for(uint64_t bits, Type *type) {
  return ConstantExpr::getIntToPtr(ConstantInt::get(Type::getInt64Ty(type->getContext()), bits),
                                   type);
}

Constant *image_handle(size_t number, LLVMContext &context) {
  return handle_for(number + 1, image_handle_type(context));
}

/// The formats of the kernel's images and then its samplers, or nothing if they are unknown.
ArrayRef<uint64_t> launch_image_modes(const Function &kernel, const Compilation &compilation) {
  const std::optional<target::LaunchShape> &shape = compilation.options.launch_shape;
  if (!shape || shape->image_modes.empty()) {
    return {};
  }
  const ArrayRef<uint64_t> modes = shape->image_modes;
  const size_t images = fact::image_parameters.of(kernel).size();
  const auto is_format = [](uint64_t bits) {
    return target::ImageFormat::of_bits(bits).is_supported();
  };
  if (modes.size() != images + fact::sampler_parameters.of(kernel).size() ||
      !all_of(modes.take_front(images), is_format)) {
    fail_build("the launch's shape does not give a supported format for each image of '",
               source_name(kernel), "', and a value for each sampler");
  }
  return modes;
}

/// Returns the kernel that has taken the place of `old`.
Function &spread_descriptors(Function &old, SmallVectorImpl<Descriptor> &descriptors) {
  LLVMContext &context = old.getContext();
  const SmallVector<uint64_t> images = fact::image_parameters.of(old);
  SmallVector<Type *> types;
  SmallVector<AttributeSet> attributes;
  for (const Argument &parameter : old.args()) {
    if (!is_contained(images, parameter.getArgNo())) {
      types.push_back(parameter.getType());
      attributes.push_back(old.getAttributes().getParamAttrs(parameter.getArgNo()));
      continue;
    }
    for (const unsigned member : seq(descriptor_members)) {
      types.push_back(image_field_type(static_cast<ImageField>(member), context));
      attributes.push_back(AttributeSet().addAttribute(context, Attribute::NoUndef));
    }
  }
  Function &kernel =
      *Function::Create(FunctionType::get(old.getReturnType(), types, false), old.getLinkage(), "");
  old.getParent()->getFunctionList().insert(old.getIterator(), &kernel);
  kernel.setAttributes(
      AttributeList::get(context, old.getAttributes().getFnAttrs(), {}, attributes));
  kernel.removeFnAttr(fact::image_parameters.key);
  kernel.removeFnAttr(fact::sampler_parameters.key);
  kernel.copyMetadata(&old, 0);
  kernel.takeName(&old);
  kernel.splice(kernel.begin(), &old);
  Argument *next = kernel.arg_begin();
  for (Argument &parameter : old.args()) {
    next->takeName(&parameter);
    if (is_contained(images, parameter.getArgNo())) {
      parameter.replaceAllUsesWith(image_handle(descriptors.size(), context));
      std::ranges::generate(descriptors.emplace_back(), [&] { return next++; });
    } else {
      parameter.replaceAllUsesWith(next++);
    }
  }
  // Only functions that have been inlined still call it.
  old.replaceAllUsesWith(&kernel);
  old.eraseFromParent();
  return kernel;
}

class ImageLowering {
public:
  ImageLowering(Function &kernel, ArrayRef<Descriptor> descriptors, Compilation &compilation)
      : kernel_(kernel), descriptors_(descriptors), compilation_(compilation), splitter_(kernel) {}

  void run(ArrayRef<CallInst *> operations) {
    SmallVector<CallInst *> to_inline;
    for (CallInst *call : operations) {
      FoldingBuilder builder(kernel_);
      builder.SetInsertPoint(call);
      const Descriptor descriptor = descriptor_of(builder, call->getArgOperand(0));
      call->replaceAllUsesWith(image_operation(*call) == ImageOperation::Field
                                   ? member_for(builder, *call, descriptor)
                                   : call_accessor(builder, *call, descriptor, to_inline));
    }
    // The splitter knows vectors by their addresses, so none is freed while it works.
    for_each(operations, std::mem_fn(&Instruction::eraseFromParent));
    inline_all(kernel_, to_inline, compilation_);
    for (Function *accessor : make_second_range(accessors_)) {
      if (accessor->use_empty()) {
        accessor->eraseFromParent();
      }
    }
  }

private:
  Descriptor descriptor_of(FoldingBuilder &builder, Value *image) const {
    if (descriptors_.empty()) {
      fail_build("the kernel '", source_name(kernel_), "' uses an image, but takes none");
    }
    Descriptor chosen = descriptors_.front();
    for (size_t number = 1; number < descriptors_.size(); ++number) {
      Value *is_it = builder.CreateICmpEQ(image, image_handle(number, builder.getContext()));
      for (const auto &[member, other] : zip(chosen, descriptors_[number])) {
        member = builder.CreateSelect(is_it, other, member);
      }
    }
    return chosen;
  }

  static uint64_t number_in(const CallInst &call) {
    return cast<ConstantInt>(call.getArgOperand(1))->getZExtValue();
  }

  static Value *member_for(IRBuilderBase &builder, const CallInst &call,
                           const Descriptor &descriptor) {
    return number_in(call) == to_underlying(ImageField::PixelBytes)
               ? emit_pixel_bytes(builder, descriptor[format_member])
               : descriptor[number_in(call)];
  }

  /// An accessor takes the descriptor's members, the coordinates, and the sampler or the colour.
  Value *call_accessor(FoldingBuilder &builder, CallInst &call, const Descriptor &descriptor,
                       SmallVectorImpl<CallInst *> &to_inline) {
    const target::ImageType &type = target::image_types[number_in(call)];
    SmallVector<Value *> arguments(descriptor.begin(), descriptor.end());
    for (const unsigned axis : seq(type.axes())) {
      arguments.push_back(splitter_.element(call.getArgOperand(2), axis));
    }
    Value *last = call.getArgOperand(3);
    Constant *sampler = nullptr;
    if (image_operation(call) == ImageOperation::Read) {
      last = builder.CreateTrunc(builder.CreatePtrToInt(last, builder.getInt64Ty()),
                                 builder.getInt32Ty());
      sampler = dyn_cast<ConstantInt>(last);
    }
    arguments.push_back(last);
    Constant *format = dyn_cast<ConstantInt>(descriptor[format_member]);
    Function *&accessor = accessors_[{call.getCalledFunction(), &type, format, sampler}];
    if (!accessor) {
      const auto types = to_vector(map_range(arguments, std::mem_fn(&Value::getType)));
      accessor =
          create_sibling(kernel_, FunctionType::get(call.getType(), types, false), "cpudev.access");
      define_accessor(*accessor, type, format, sampler);
    }
    CallInst *access = builder.CreateCall(accessor, arguments);
    if (!fact::outlined.of(*accessor)) {
      to_inline.push_back(access);
    }
    return access;
  }

  void define_accessor(Function &accessor, const target::ImageType &type, Constant *format,
                       Constant *sampler) const {
    auto parameters = to_vector_of<Value *>(make_pointer_range(accessor.args()));
    Value *last = parameters.pop_back_val();
    if (format) {
      parameters[format_member] = format;
    }
    const ImageAccess access{type, ArrayRef(parameters).take_front(descriptor_members),
                             ArrayRef(parameters).drop_front(descriptor_members)};
    FoldingBuilder builder(accessor);
    builder.SetInsertPoint(BasicBlock::Create(accessor.getContext(), "", &accessor));
    const bool writes = accessor.getReturnType()->isVoidTy();
    if (writes) {
      emit_image_write(builder, access, last);
      builder.CreateRetVoid();
    } else {
      builder.CreateRet(emit_image_read(builder, access, sampler ? sampler : last,
                                        accessor.getReturnType(),
                                        compilation_.vector_unit(accessor)));
    }
    if (!format || (!writes && !sampler)) {
      outline(accessor, writes);
    }
  }

  void outline(Function &function, bool writes) const {
    for (Instruction &instruction : instructions(function)) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      Function *callee = call ? call->getCalledFunction() : nullptr;
      if (callee && !callee->isDeclaration() && !fact::outlined.of(*callee)) {
        outline(*callee, writes);
      }
    }
    fact::outlined.set(function);
    function.addFnAttr(Attribute::NoInline);
    function.setWillReturn();
    function.setMemoryEffects(writes ? MemoryEffects::readOnly() | MemoryEffects::argMemOnly()
                                     : MemoryEffects::readOnly());
    optimize(function, Passes::Promote, compilation_);
    optimize(function, Passes::ManyLoops, compilation_);
  }

  Function &kernel_;
  ArrayRef<Descriptor> descriptors_;
  Compilation &compilation_;
  CoordinateSplitter splitter_;
  /// By the operation, the image's type, and the format and the sampler if they are constants.
  std::map<std::tuple<Function *, const target::ImageType *, Constant *, Constant *>, Function *>
      accessors_;
};

SmallVector<CallInst *> image_operations(Function &function) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function)) {
    if (image_operation(instruction)) {
      calls.push_back(cast<CallInst>(&instruction));
    }
  }
  return calls;
}

} // namespace

void lower_images(Function &given, Compilation &compilation) {
  const ArrayRef<uint64_t> modes = launch_image_modes(given, compilation);
  const size_t images = fact::image_parameters.of(given).size();
  for (const auto &[index, bits] :
       zip(fact::sampler_parameters.of(given), modes.drop_front(modes.empty() ? 0 : images))) {
    given.getArg(index)->replaceAllUsesWith(handle_for(bits, given.getArg(index)->getType()));
  }
  SmallVector<Descriptor> descriptors;
  Function &kernel = images != 0 ? spread_descriptors(given, descriptors) : given;
  for (const auto &[descriptor, format] : zip(descriptors, modes)) {
    descriptor[format_member] = ConstantInt::get(descriptor[format_member]->getType(), format);
  }
  ImageLowering(kernel, descriptors, compilation).run(image_operations(kernel));
}

} // namespace cpudev::compiler
