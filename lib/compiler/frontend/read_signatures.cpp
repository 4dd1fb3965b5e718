#include "frontend/read_signatures.hpp"

#include "common/failure.hpp"
#include "frontend/clang_module.hpp"
#include "ir/facts.hpp"
#include "ir/image.hpp"
#include "ir/kernel_abi.hpp"
#include "ir/source_name.hpp"
#include "support/limits.hpp"
#include "target/image.hpp"
#include "target/sub_groups.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
namespace {

std::uint64_t number_at(const llvm::MDNode &node, unsigned index) {
  return llvm::mdconst::extract<llvm::ConstantInt>(node.getOperand(index))->getZExtValue();
}

llvm::StringRef argument_metadata(const llvm::Argument &argument, llvm::StringRef kind) {
  const llvm::MDNode *texts = argument.getParent()->getMetadata(kind);
  return llvm::cast<llvm::MDString>(texts->getOperand(argument.getArgNo()))->getString();
}

/// `type` has no typedefs: "uint*", or "float __attribute__((ext_vector_type(4)))".
void read_element_type(llvm::StringRef type, Parameter &parameter) {
  type.consume_back("*");
  auto [scalar, count] = type.split(" __attribute__((ext_vector_type(");
  if (!count.empty() && (count.consumeInteger(10, parameter.lanes) || count != ")))")) {
    parameter.lanes = 1;
    return;
  }
  parameter.scalar = llvm::StringSwitch<std::uint32_t>(scalar)
                         .Case("char", CPUDEV_SCALAR_INT8)
                         .Case("uchar", CPUDEV_SCALAR_UINT8)
                         .Case("short", CPUDEV_SCALAR_INT16)
                         .Case("ushort", CPUDEV_SCALAR_UINT16)
                         .Case("int", CPUDEV_SCALAR_INT32)
                         .Case("uint", CPUDEV_SCALAR_UINT32)
                         .Case("long", CPUDEV_SCALAR_INT64)
                         .Case("ulong", CPUDEV_SCALAR_UINT64)
                         .Case("half", CPUDEV_SCALAR_FLOAT16)
                         .Case("float", CPUDEV_SCALAR_FLOAT32)
                         .Case("double", CPUDEV_SCALAR_FLOAT64)
                         .Case("bool", CPUDEV_SCALAR_BOOL)
                         .Default(CPUDEV_SCALAR_OTHER);
}

std::uint32_t read_qualifiers(llvm::StringRef words) {
  return (words.contains("const") ? CPUDEV_QUALIFIER_CONST : 0) |
         (words.contains("volatile") ? CPUDEV_QUALIFIER_VOLATILE : 0) |
         (words.contains("restrict") ? CPUDEV_QUALIFIER_RESTRICT : 0);
}

bool is_image(const llvm::Argument &argument) {
  return argument.getType() == image_handle_type(argument.getContext()) &&
         target::image_type_named(argument_metadata(argument, "kernel_arg_base_type")) != nullptr;
}

bool is_sampler(const llvm::Argument &argument) {
  return argument.getType() == sampler_handle_type(argument.getContext()) &&
         argument_metadata(argument, "kernel_arg_base_type") == "sampler_t";
}

void note_parameters(llvm::Function &kernel, const fact::Numbers &numbers,
                     bool (*is_one)(const llvm::Argument &)) {
  const auto found = llvm::to_vector_of<std::uint64_t>(llvm::map_range(
      llvm::make_filter_range(kernel.args(), is_one), std::mem_fn(&llvm::Argument::getArgNo)));
  if (!found.empty()) {
    numbers.set(kernel, found);
  }
}

Parameter describe_parameter(const llvm::Argument &argument) {
  Parameter parameter;
  parameter.name = argument_metadata(argument, "kernel_arg_name");
  parameter.type_name = argument_metadata(argument, "kernel_arg_type");
  parameter.qualifiers = read_qualifiers(argument_metadata(argument, "kernel_arg_type_qual"));
  read_element_type(argument_metadata(argument, "kernel_arg_base_type"), parameter);
  if (argument.getType()->isTargetExtTy()) {
    fail_build("the kernel '", source_name(*argument.getParent()), "' takes the ",
               parameter.type_name, " '", parameter.name, "', which no launch can give");
  }
  if (is_image(argument)) {
    const llvm::StringRef access = argument_metadata(argument, "kernel_arg_access_qual");
    parameter.kind = CPUDEV_PARAMETER_IMAGE;
    parameter.address_space = CPUDEV_SPACE_GLOBAL;
    parameter.type_name = argument_metadata(argument, "kernel_arg_base_type");
    parameter.qualifiers = access == "write_only"   ? CPUDEV_QUALIFIER_WRITE_ONLY
                           : access == "read_write" ? 0
                                                    : CPUDEV_QUALIFIER_CONST;
    return parameter;
  }
  if (is_sampler(argument)) {
    parameter.kind = CPUDEV_PARAMETER_SAMPLER;
    parameter.type_name = "sampler_t";
    return parameter;
  }
  if (argument.getType()->isPointerTy() && !argument.hasByValAttr()) {
    // SPIR numbers the address spaces as we do.
    parameter.address_space = argument.getType()->getPointerAddressSpace();
    parameter.kind = parameter.address_space == CPUDEV_SPACE_LOCAL ? CPUDEV_PARAMETER_LOCAL
                                                                   : CPUDEV_PARAMETER_POINTER;
  }
  const llvm::MDNode *sizes = argument.getParent()->getMetadata(element_sizes_metadata);
  if (sizes != nullptr && parameter.scalar == CPUDEV_SCALAR_OTHER) {
    parameter.element_size = number_at(*sizes, argument.getArgNo());
  }
  return parameter;
}

void read_parameters(const llvm::Function &kernel, Signature &signature) {
  for (const auto &[argument, slot] : llvm::zip(kernel.args(), lay_out_arguments(kernel))) {
    Parameter &parameter = signature.parameters.emplace_back(describe_parameter(argument));
    limits::argument_bytes.check(slot.offset + slot.size);
    parameter.offset = static_cast<std::uint32_t>(slot.offset);
    parameter.size = static_cast<std::uint32_t>(slot.size);
    signature.argument_size = parameter.offset + parameter.size;
  }
}

std::string hinted_type(const llvm::MDNode &hint) {
  const llvm::Type *type = llvm::cast<llvm::ValueAsMetadata>(hint.getOperand(0))->getType();
  const unsigned size_log2 = llvm::Log2_32(type->getScalarSizeInBits() / 8);
  constexpr std::array integers{"char", "short", "int", "long"};
  constexpr std::array floats{"", "half", "float", "double"};
  std::string name = type->isFPOrFPVectorTy()
                         ? floats.at(size_log2)
                         : concat(number_at(hint, 1) != 0 ? "" : "u", integers.at(size_log2));
  if (const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    append(name, vector->getNumElements());
  }
  return name;
}

/// As OpenCL reports them: separated by spaces, and with none inside.
std::string read_attributes(const llvm::Function &kernel) {
  std::vector<std::string> attributes;
  for (const char *name : {"reqd_work_group_size", "work_group_size_hint"}) {
    if (const llvm::MDNode *size = kernel.getMetadata(name)) {
      attributes.push_back(concat(name, '(', number_at(*size, 0), ',', number_at(*size, 1), ',',
                                  number_at(*size, 2), ')'));
    }
  }
  if (const std::uint64_t size = fact::required_sub_group_size.of(kernel); size != 0) {
    attributes.push_back(concat("intel_reqd_sub_group_size(", size, ')'));
  }
  if (const llvm::MDNode *hint = kernel.getMetadata("vec_type_hint")) {
    attributes.push_back(concat("vec_type_hint(", hinted_type(*hint), ')'));
  }
  return llvm::join(attributes, " ");
}

Signature read_signature(llvm::Function &kernel) {
  Signature signature;
  signature.name = source_name(kernel);
  signature.symbol = kernel.getName();
  if (const llvm::MDNode *size = kernel.getMetadata("intel_reqd_sub_group_size")) {
    if (!target::is_sub_group_size(number_at(*size, 0))) {
      fail_build("the kernel '", signature.name, "' requires sub-groups of ", number_at(*size, 0),
                 " work-items, but they can have ", target::sub_group_sizes_in_words);
    }
    fact::required_sub_group_size.set(kernel, number_at(*size, 0));
    signature.required_sub_group_size = static_cast<std::uint32_t>(number_at(*size, 0));
  }
  if (const llvm::MDNode *count = kernel.getMetadata(sub_group_count_metadata)) {
    signature.required_sub_group_count = number_at(*count, 0);
  }
  signature.attributes = read_attributes(kernel);
  if (const llvm::MDNode *size = kernel.getMetadata("reqd_work_group_size")) {
    signature.required_group_size = {number_at(*size, 0), number_at(*size, 1), number_at(*size, 2)};
    fact::group_size.set(kernel, signature.required_group_size);
  }
  note_parameters(kernel, fact::image_parameters, is_image);
  note_parameters(kernel, fact::sampler_parameters, is_sampler);
  try {
    read_parameters(kernel, signature);
  } catch (const Error &error) {
    fail_build("the kernel '", signature.name, "': ", error.what());
  }
  return signature;
}

} // namespace

void read_signatures(llvm::Module &module, Compilation &compilation) {
  for (llvm::Function &function : module) {
    if (is_kernel(function)) {
      compilation.signatures.push_back(read_signature(function));
      set_stage(function, Stage::Kernel);
    }
  }
}

} // namespace cpudev::compiler
