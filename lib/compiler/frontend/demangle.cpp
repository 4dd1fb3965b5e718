#include "frontend/demangle.hpp"

#include "ir/builtin.hpp"
#include "support/text.hpp"

#include <llvm/Demangle/ItaniumDemangle.h>
#include <llvm/Support/Allocator.h>

namespace cpudev::compiler {
namespace {

namespace itanium = llvm::itanium_demangle;

/// The demangler calls these members by name.
class NodeAllocator {
public:
  template <class T, class... Arguments> T *makeNode(Arguments &&...arguments) {
    return new (memory_.Allocate<T>()) T(std::forward<Arguments>(arguments)...);
  }

  void *allocateNodeArray(std::size_t count) { return memory_.Allocate<itanium::Node *>(count); }

private:
  llvm::BumpPtrAllocator memory_;
};

/// What a pointer points to, or what an array holds. Null for any other type.
const itanium::Node *inner_type(const itanium::Node &type) {
  const itanium::Node *inner = nullptr;
  if (type.getKind() == itanium::Node::KPointerType) {
    inner = static_cast<const itanium::PointerType &>(type).getPointee();
  } else if (type.getKind() == itanium::Node::KArrayType) {
    static_cast<const itanium::ArrayType &>(type).match(
        [&](const itanium::Node *element, const itanium::Node *) { inner = element; });
  }
  return inner;
}

const itanium::VendorExtQualType *as_extended(const itanium::Node &type) {
  return type.getKind() == itanium::Node::KVendorExtQualType
             ? static_cast<const itanium::VendorExtQualType *>(&type)
             : nullptr;
}

/// An array's qualifiers are written on its elements.
bool shows_qualifiers(const itanium::Node &type) {
  const itanium::VendorExtQualType *extended = as_extended(type);
  return type.getKind() == itanium::Node::KQualType ||
         type.getKind() == itanium::Node::KArrayType ||
         (extended != nullptr && extended->getExt() != "_Atomic");
}

/// LLVM's parser, which numbers types as Clang does for OpenCL C.
///
/// A symbol refers to an earlier type by its number. Clang numbers two kinds of type that the
/// parser alone would not, so it would fail on atomic_compare_exchange_strong_explicit(), among
/// others.
struct OpenClDemangler : itanium::AbstractManglingParser<OpenClDemangler, NodeAllocator> {
  using AbstractManglingParser::AbstractManglingParser;

  /// A type in private memory has a number of its own, though the symbol shows no qualifier.
  itanium::Node *parseType() {
    const bool is_reference_to_earlier = look() == 'S';
    itanium::Node *type = AbstractManglingParser::parseType();
    const itanium::Node *inner =
        type != nullptr && !is_reference_to_earlier ? inner_type(*type) : nullptr;
    if (inner != nullptr && !shows_qualifiers(*inner)) {
      Subs.back() = make<itanium::VendorExtQualType>(inner, "AS0", nullptr);
      Subs.push_back(type);
    }
    return type;
  }

  /// So has an atomic type, which the parser takes for one more qualifier after an address space.
  itanium::Node *parseQualifiedType() {
    const bool follows_qualifier = First == after_address_space_;
    const llvm::StringRef rest(First, numLeft());
    if (rest.starts_with("U3AS")) {
      after_address_space_ = rest.substr(std::size("U3AS")).data();
    }
    itanium::Node *type = AbstractManglingParser::parseQualifiedType();
    if (type != nullptr && follows_qualifier && rest.starts_with("U7_Atomic")) {
      Subs.push_back(type);
    }
    return type;
  }

private:
  const char *after_address_space_ = nullptr;
};

/// The types that the demangler names otherwise than OpenCL C.
constexpr std::pair<std::string_view, std::string_view> opencl_type_names[]{
    {"unsigned char", "uchar"}, {"unsigned short", "ushort"}, {"unsigned int", "uint"},
    {"unsigned long", "ulong"}, {"ocl_event", "event_t"},     {"ocl_sampler", "sampler_t"},
};

std::string spell_node(const itanium::Node &node);

constexpr std::pair<std::string_view, std::string_view> image_access_suffixes[]{
    {"_ro", "read_only "}, {"_wo", "write_only "}, {"_rw", "read_write "}};

std::string spell_name(std::string_view name) {
  for (const auto &[suffix, qualifier] : image_access_suffixes) {
    if (llvm::StringRef type = name; type.consume_front("ocl_image") && type.consume_back(suffix)) {
      return concat(qualifier, "image", type, "_t");
    }
  }
  const auto *row = llvm::find_if(opencl_type_names, [&](auto &any) { return any.first == name; });
  return std::string(row != std::end(opencl_type_names) ? row->second : name);
}

/// `qualifier` is that of the address space, which goes after `const` and `volatile`.
std::string spell_qualified(const itanium::Node &type, std::string_view qualifier) {
  if (type.getKind() != itanium::Node::KQualType) {
    return concat(qualifier, spell_node(type));
  }
  const auto &qualified = static_cast<const itanium::QualType &>(type);
  return concat((qualified.getQuals() & itanium::QualConst) != 0 ? "const " : "",
                (qualified.getQuals() & itanium::QualVolatile) != 0 ? "volatile " : "", qualifier,
                spell_node(*qualified.getChild()));
}

std::string spell_extended(const itanium::VendorExtQualType &type) {
  llvm::StringRef extension = type.getExt();
  if (extension == "_Atomic") {
    return "atomic_" + spell_node(*type.getTy());
  }
  unsigned number = 0;
  const bool is_address_space = extension.consume_front("AS") &&
                                !extension.getAsInteger(10, number) &&
                                number < std::size(address_space_qualifiers);
  return spell_qualified(*type.getTy(), is_address_space ? address_space_qualifiers[number].str()
                                                         : concat(type.getExt(), ' '));
}

std::string spell_function(const itanium::FunctionEncoding &function) {
  std::string text = concat(function.getName()->getBaseName(), '(');
  llvm::interleave(
      function.getParams(), [&](const itanium::Node *type) { text += spell_node(*type); },
      [&] { text += ", "; });
  text += ')';
  return text;
}

std::string spell_as_in_cpp(const itanium::Node &node) {
  itanium::OutputBuffer buffer;
  node.print(buffer);
  const std::unique_ptr<char, llvm::FreeDeleter> owner(buffer.getBuffer());
  return std::string(std::string_view(buffer));
}

std::string spell_node(const itanium::Node &node) {
  std::string text;
  switch (node.getKind()) {
  case itanium::Node::KFunctionEncoding:
    return spell_function(static_cast<const itanium::FunctionEncoding &>(node));
  case itanium::Node::KNameType:
    return spell_name(node.getBaseName());
  case itanium::Node::KPointerType:
    return spell_node(*static_cast<const itanium::PointerType &>(node).getPointee()) + '*';
  case itanium::Node::KQualType:
    return spell_qualified(node, "");
  case itanium::Node::KVendorExtQualType:
    return spell_extended(static_cast<const itanium::VendorExtQualType &>(node));
  case itanium::Node::KVectorType:
    static_cast<const itanium::VectorType &>(node).match([&](auto *element, auto *count) {
      text = concat(spell_node(*element), count != nullptr ? spell_node(*count) : "");
    });
    return text;
  case itanium::Node::KArrayType:
    static_cast<const itanium::ArrayType &>(node).match([&](auto *element, auto *count) {
      text = concat(spell_node(*element), '[', count != nullptr ? spell_node(*count) : "", ']');
    });
    return text;
  case itanium::Node::KDotSuffix:
    // LLVM's linker has numbered one of two static functions.
    static_cast<const itanium::DotSuffix &>(node).match(
        [&](const itanium::Node *function, std::string_view) { text = spell_node(*function); });
    return text;
  default:
    return spell_as_in_cpp(node);
  }
}

} // namespace

bool is_mangled(llvm::StringRef symbol) { return symbol.starts_with("_Z"); }

std::string mangled_prefix(llvm::StringRef name) { return concat("_Z", name.size(), name); }

std::string readable_name(llvm::StringRef symbol) {
  if (!is_mangled(symbol)) {
    return symbol.str();
  }
  OpenClDemangler demangler(symbol.begin(), symbol.end());
  const itanium::Node *root = demangler.parse();
  return root != nullptr ? spell_node(*root) : symbol.str();
}

} // namespace cpudev::compiler
