// vload, vstore, and their forms for half.
#include "builtins/generate.hpp"

#include "ir/address_space.hpp"

namespace cpudev::compiler {
namespace {

/// What follows vload or vstore in a name.
struct VectorAccess {
  static std::optional<VectorAccess> parse(llvm::StringRef rest) {
    VectorAccess access;
    access.rounding = take_rounding(rest);
    access.pads_three = rest.consume_front("a");
    access.of_half = rest.consume_front("_half");
    return rest.empty() || !rest.getAsInteger(10, access.count) ? std::optional(access)
                                                                : std::nullopt;
  }

  Rounding rounding = Rounding::unstated;
  bool pads_three = false;
  bool of_half = false;
  unsigned count = 1;
};

/// The last two arguments are an offset, in values of `type`, and a pointer.
llvm::Value *vector_address(Definition &body, llvm::Type *type, const VectorAccess &access) {
  const unsigned last = body.function.arg_size() - 1;
  const unsigned step = element_count(type) == 3 && access.pads_three ? 4 : element_count(type);
  return body.CreateInBoundsGEP(llvm::ArrayType::get(type->getScalarType(), step),
                                body.argument(last), body.argument(last - 1));
}

llvm::Align element_alignment(const llvm::Type *type) {
  return llvm::Align(std::max(type->getScalarSizeInBits() / 8, 1U));
}

llvm::Value *load_vector(Definition &body, const VectorAccess &access) {
  llvm::Type *type =
      access.of_half ? shaped_like(body.result_type(), body.getInt16Ty()) : body.result_type();
  llvm::Value *value =
      body.CreateAlignedLoad(type, vector_address(body, type, access), element_alignment(type));
  return access.of_half ? half_to_float(body, value) : value;
}

llvm::Value *store_vector(Definition &body, const VectorAccess &access) {
  llvm::Value *value =
      access.of_half ? round_to_half(body, body.argument(0), access.rounding) : body.argument(0);
  llvm::Type *type = value->getType();
  return body.CreateAlignedStore(value, vector_address(body, type, access),
                                 element_alignment(type));
}

/// `value` is the type that is loaded or stored.
bool fits_access(Definition &body, llvm::Type *value, const VectorAccess &access) {
  const BuiltinType &pointer = body.overload.parameters.back();
  const llvm::Type *element = value->getScalarType();
  return body.overload.parameters.end()[-2] == BuiltinType{ElementKind::ULong} &&
         pointer.is_pointer() && pointer.has_numbers() && pointer.element_count == 1 &&
         element_count(value) == access.count &&
         (access.of_half ? pointer.element == ElementKind::Half &&
                               (element->isFloatTy() || element->isDoubleTy())
                         : element == pointer.value_type(body.getContext()));
}

bool fits_load(Definition &body, const VectorAccess &access) {
  return fits_access(body, body.result_type(), access) &&
         !(access.of_half && body.result_type()->getScalarType()->isDoubleTy());
}

bool fits_store(Definition &body, const VectorAccess &access) {
  return fits_access(body, body.argument(0)->getType(), access) &&
         body.parameter(2).address_space != space::constant_memory &&
         body.result_type()->isVoidTy();
}

} // namespace

llvm::Value *generate_vector_access(Definition &body) {
  llvm::StringRef name = body.overload.name;
  if (body.function.arg_size() == 2 && name.consume_front("vload")) {
    const std::optional<VectorAccess> access = VectorAccess::parse(name);
    return access && fits_load(body, *access) ? load_vector(body, *access) : nullptr;
  }
  if (body.function.arg_size() == 3 && name.consume_front("vstore")) {
    const std::optional<VectorAccess> access = VectorAccess::parse(name);
    return access && fits_store(body, *access) ? store_vector(body, *access) : nullptr;
  }
  return nullptr;
}

} // namespace cpudev::compiler
