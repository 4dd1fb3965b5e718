#include "ir/builtin.hpp"

#include "ir/address_space.hpp"
#include "ir/image.hpp"
#include "support/text.hpp"
#include "target/image.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct ElementRow {
  StringLiteral name;
  unsigned bits;
};

/// In the order of ElementKind. An image is named after its type.
constexpr ElementRow element_rows[] = {
    {"char", 8},    {"short", 16},  {"int", 32},          {"long", 64},         {"uchar", 8},
    {"ushort", 16}, {"uint", 32},   {"ulong", 64},        {"half", 16},         {"float", 32},
    {"double", 64}, {"event_t", 0}, {"memory_order", 32}, {"memory_scope", 32}, {"sampler_t", 0},
};
static_assert(std::size(element_rows) == to_underlying(ElementKind::Image));

Type *element_type_of(ElementKind element, LLVMContext &context) {
  switch (element) {
  case ElementKind::Half:
    return Type::getHalfTy(context);
  case ElementKind::Float:
    return Type::getFloatTy(context);
  case ElementKind::Double:
    return Type::getDoubleTy(context);
  case ElementKind::Event:
    return TargetExtType::get(context, "spirv.Event");
  case ElementKind::Sampler:
    return sampler_handle_type(context);
  case ElementKind::Image:
    return image_handle_type(context);
  default:
    return Type::getIntNTy(context, element_rows[to_underlying(element)].bits);
  }
}

void append_type(std::string &text, const BuiltinType &type) {
  text += address_space_qualifiers[type.address_space.value_or(space::private_memory)];
  text += type.is_atomic ? "atomic_" : "";
  text += type.element == ElementKind::Image
              ? StringRef(target::image_types[type.image_type].name)
              : StringRef(element_rows[to_underlying(type.element)].name);
  if (type.element_count > 1) {
    append(text, type.element_count);
  }
  text += type.is_pointer() ? "*" : "";
}

} // namespace

std::optional<BuiltinType> BuiltinType::parse(StringRef text) {
  BuiltinType type;
  for (const StringRef access : {"read_only ", "write_only ", "read_write "}) {
    text.consume_front(access);
  }
  if (const target::ImageType *image = target::image_type_named(text)) {
    type.element = ElementKind::Image;
    type.image_type = image - target::image_types.data();
    return type;
  }
  if (text.consume_back("*")) {
    text.consume_front("const ");
    text.consume_front("volatile ");
    // The search ends at private memory, whose qualifier is empty.
    unsigned address_space = space::generic_memory;
    while (!text.consume_front(address_space_qualifiers[address_space])) {
      --address_space;
    }
    type.address_space = address_space;
    type.is_atomic = text.consume_front("atomic_");
  } else if (text == "atomic_half") {
    // Clang gives this type to the value that atomic_store() and atomic_exchange() take.
    text = "half";
  }
  const StringRef name = text.rtrim("0123456789");
  const auto *row = find_if(element_rows, [&](const ElementRow &any) { return any.name == name; });
  if (row == std::end(element_rows)) {
    return std::nullopt;
  }
  type.element = static_cast<ElementKind>(row - element_rows);
  const StringRef count = text.drop_front(name.size());
  const bool is_valid =
      count.empty() || (type.has_numbers() && !count.getAsInteger(10, type.element_count) &&
                        is_contained({2U, 3U, 4U, 8U, 16U}, type.element_count));
  return is_valid ? std::optional(type) : std::nullopt;
}

Type *BuiltinType::value_type(LLVMContext &context) const {
  Type *scalar = element_type_of(element, context);
  return element_count > 1 ? FixedVectorType::get(scalar, element_count) : scalar;
}

std::optional<Overload> Overload::parse(StringRef text) {
  const auto [name, rest] = text.split('(');
  if (!rest.contains(')')) {
    return std::nullopt;
  }
  Overload overload{name.str(), {}};
  // A number follows the list if LLVM had to make the symbol unique.
  for (StringRef list = rest.rsplit(')').first; !list.empty();) {
    const auto [first, others] = list.split(',');
    const std::optional<BuiltinType> type = BuiltinType::parse(first.ltrim(' '));
    if (!type) {
      return std::nullopt;
    }
    overload.parameters.push_back(*type);
    list = others;
  }
  return overload;
}

std::optional<Overload> Overload::of(const Function &function) {
  StringRef text = function.getName();
  std::optional<Overload> overload =
      text.consume_front(builtin_prefix) ? parse(text) : std::nullopt;
  return overload && overload->has_parameters_of(function) ? overload : std::nullopt;
}

std::string Overload::symbol() const {
  std::string text = concat(builtin_prefix, name, '(');
  interleave(
      parameters, [&](const BuiltinType &type) { append_type(text, type); }, [&] { text += ", "; });
  text += ')';
  return text;
}

bool Overload::has_parameters_of(const Function &function) const {
  LLVMContext &context = function.getContext();
  const auto is_same = [&](const BuiltinType &type, const Type *actual) {
    return actual == (type.address_space ? PointerType::get(context, *type.address_space)
                                         : type.value_type(context));
  };
  const ArrayRef<Type *> actual = function.getFunctionType()->params();
  return !function.isVarArg() &&
         std::equal(parameters.begin(), parameters.end(), actual.begin(), actual.end(), is_same);
}

} // namespace cpudev::compiler
