#include "frontend/host_types.hpp"

#include "support/text.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/LangStandard.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>
#include <llvm/TargetParser/Triple.h>

namespace cpudev::compiler {
namespace {

/// Empty for a record without a name of its own or a typedef's.
std::string tag_of(const clang::RecordDecl &record) {
  const clang::NamedDecl *named = record.getTypedefNameForAnonDecl();
  if (record.getIdentifier() == nullptr && named == nullptr) {
    return "";
  }
  std::string spelling;
  llvm::raw_string_ostream stream(spelling);
  (named != nullptr ? named : &record)
      ->getNameForDiagnostic(stream, record.getASTContext().getPrintingPolicy(),
                             record.getASTContext().getLangOpts().CPlusPlus);
  // C++ has scopes and template arguments.
  std::replace_if(
      spelling.begin(), spelling.end(),
      [](char letter) { return llvm::isASCII(letter) && !llvm::isAlnum(letter); }, '_');
  return host_name(spelling);
}

/// Whether its fields alone give its layout.
bool is_plain_record(const clang::RecordDecl &record) {
  const auto *with_bases = llvm::dyn_cast<clang::CXXRecordDecl>(&record);
  return !record.field_empty() && (with_bases == nullptr || with_bases->getNumBases() == 0);
}

std::string aligned_to(clang::CharUnits alignment) {
  return concat(" __attribute__((aligned(", alignment.getQuantity(), ")))");
}

std::string digest_of(llvm::StringRef text) {
  return llvm::utohexstr(llvm::xxh3_64bits(text) >> 1);
}

/// A field that must be renamed takes a name that no other has.
std::string name_of_field(const clang::FieldDecl &field) {
  const clang::RecordDecl *scope = field.getParent();
  while (scope->isAnonymousStructOrUnion()) {
    scope = llvm::cast<clang::RecordDecl>(scope->getParent());
  }
  std::string name = host_name(field.getName());
  while (name != field.getName() &&
         !scope->lookup(&field.getASTContext().Idents.get(name)).empty()) {
    name += '_';
  }
  return name;
}

} // namespace

std::string host_name(llvm::StringRef name) {
  static const clang::LangOptions language = [] {
    clang::LangOptions options;
    std::vector<std::string> includes;
    clang::LangOptions::setLangDefaults(options, clang::Language::CXX, llvm::Triple(), includes,
                                        clang::LangStandard::lang_gnucxx20);
    options.CXXOperatorNames = options.Char8 = options.Coroutines = options.WChar = true;
    return options;
  }();
  static clang::IdentifierTable identifiers(language);
  static const llvm::Regex macros_and_types(
      "^(NULL|linux|unix|errno|I|EOF|size_t|u?int[0-9]+_t|(U?INT([0-9]+|MAX|PTR)|SIZE)_(MIN|MAX)|"
      "(cpudev|CPUDEV)_.*)$");
  const bool is_reserved =
      identifiers.get(name).getTokenID() != clang::tok::identifier || macros_and_types.match(name);
  return concat(name, is_reserved ? "_" : "");
}

std::string HostTypes::declare(clang::QualType type, const std::string &name,
                               const clang::ASTContext &context) {
  context_ = &context;
  defined_.clear();
  std::string text = declaration(type.getUnqualifiedType(), name, false);
  for (; !postponed_.empty(); postponed_.pop_front()) {
    name_of_record(postponed_.front(), false);
  }
  return text;
}

std::string HostTypes::declaration(clang::QualType type, const std::string &declarator,
                                   bool is_pointee) {
  // The host assigns to fields, whatever the kernel may do.
  const bool is_const = is_pointee && (type.isConstQualified() ||
                                       type.getAddressSpace() == clang::LangAS::opencl_constant);
  if (const clang::ArrayType *array = context_->getAsArrayType(type)) {
    const auto *sized = llvm::dyn_cast<clang::ConstantArrayType>(array);
    return declaration(array->getElementType(),
                       concat(declarator.starts_with('*') ? "(" + declarator + ")" : declarator,
                              '[', sized != nullptr ? concat(sized->getZExtSize()) : "", ']'),
                       is_pointee);
  }
  if (type->isPointerType() || type->isReferenceType()) {
    return declaration(type->getPointeeType(), concat(is_const ? "*const " : "*", declarator),
                       true);
  }
  if (const auto *atomic = type->getAs<clang::AtomicType>()) {
    type = atomic->getValueType();
  }
  // Text is passed as `char`, whose sign on the host does not matter to a pointer.
  const std::string name = type->isRecordType() ? name_of_record(type, is_pointee)
                           : is_pointee && type->isSpecificBuiltinType(clang::BuiltinType::Char_S)
                               ? "char"
                               : name_of_scalar(type);
  return concat(is_const ? "const " : "", name, declarator.empty() ? "" : " ", declarator);
}

std::string HostTypes::name_of_scalar(clang::QualType type) {
  if (const auto *vector = type->getAs<clang::VectorType>()) {
    const clang::QualType element = vector->getElementType().getCanonicalType();
    const std::string scalar = name_of_scalar(element);
    constexpr const char *integers[]{"char", "short", "int", "long"};
    const clang::CharUnits size = context_->getTypeSizeInChars(element);
    const std::string name =
        concat("cpudev_", element->isUnsignedIntegerType() ? "u" : "",
               element->isIntegerType()  ? integers[llvm::Log2_64(size.getQuantity()) % 4]
               : size.getQuantity() == 2 ? "half"
                                         : scalar,
               vector->getNumElements());
    add_guarded(name, concat("typedef struct ", name, " {\n  ", scalar, " s[",
                             context_->getTypeSizeInChars(type) / size, ']',
                             aligned_to(context_->getTypeSizeInChars(type)), ";\n} ", name));
    return name;
  }
  if (type->isVoidType() || type->isBooleanType()) {
    return type->isVoidType() ? "void" : "bool";
  }
  const std::uint64_t bits = context_->getTypeSize(type);
  if (type->isFloatingType() && bits == 16) {
    // As an integer, it would take a float's value in silence.
    add_guarded("cpudev_half", "typedef struct cpudev_half {\n  uint16_t bits;\n} cpudev_half");
    return "cpudev_half";
  }
  if (type->isFloatingType()) {
    return bits == 32 ? "float" : "double";
  }
  return concat(bits == 128 ? "__" : "", type->isSignedIntegerOrEnumerationType() ? "int" : "uint",
                bits, "_t");
}

std::string HostTypes::name_of_record(clang::QualType type, bool is_pointee) {
  const clang::RecordDecl &record = *type->getAsRecordDecl();
  const std::string keyword = record.isUnion() ? "union " : "struct ";
  const std::string tag = tag_of(record);
  if (tag.empty()) {
    return indent_.empty() ? name_of_unnamed(record, keyword) : keyword + members(record, indent_);
  }
  // A record that has only a typedef's name cannot refer to itself.
  const bool has_tag = record.getIdentifier() != nullptr;
  std::string name = has_tag ? keyword + tag : tag;
  const bool is_new = record.isCompleteDefinition() && !defined_.contains(&record);
  if (is_pointee && has_tag && !defined_.contains(&record)) {
    add_once(name + ";\n\n");
    if (is_new) {
      postponed_.push_back(type);
    }
  } else if (is_new) {
    defined_.insert(&record);
    const std::string body = members(record, "");
    add_guarded(tag,
                has_tag ? concat(name, ' ', body) : concat("typedef ", keyword, body, ' ', tag));
    assert_layout(record, name);
  }
  if (const auto *alias = type->getAs<clang::TypedefType>()) {
    if (const std::string other = host_name(alias->getDecl()->getName()); other != name) {
      // C99 does not let a second header repeat it.
      const std::string line = concat("typedef ", name, ' ', other, ";\n");
      const std::string guard = "CPUDEV_TYPEDEF_" + digest_of(line);
      add_once(concat("#ifndef ", guard, "\n#define ", guard, '\n', line, "#endif\n\n"));
    }
  }
  if (has_tag) {
    return name;
  }
  typedefs_.insert(name);
  return concat(field_names_.contains(name) ? "CPUDEV_FILE_SCOPE_ " : "", name);
}

/// A list of parameters cannot define a record.
std::string HostTypes::name_of_unnamed(const clang::RecordDecl &record,
                                       const std::string &keyword) {
  const std::string type = keyword + members(record, "");
  const std::string name = "cpudev_unnamed_" + digest_of(type);
  add_guarded(name, concat("typedef ", type, ' ', name));
  assert_layout(record, name);
  return name;
}

std::string HostTypes::members(const clang::RecordDecl &record, const std::string &indent) {
  const clang::ASTRecordLayout &layout = context_->getASTRecordLayout(&record);
  if (!is_plain_record(record)) {
    return concat("{\n", indent, "  unsigned char bytes[", layout.getSize().getQuantity(), ']',
                  aligned_to(layout.getAlignment()), ";\n", indent, '}');
  }
  const std::string outer = std::exchange(indent_, indent + "  ");
  std::set<std::string> outer_names = field_names_;
  if (indent.empty()) {
    field_names_.clear();
  }
  for (const clang::Decl *member : record.decls()) {
    if (llvm::isa<clang::FieldDecl, clang::IndirectFieldDecl>(member)) {
      field_names_.insert(llvm::cast<clang::NamedDecl>(member)->getName().str());
    }
  }
  std::string text = "{\n";
  bool is_packed = false;
  for (const clang::FieldDecl *field : record.fields()) {
    // Attributes, typedefs and #pragma pack all show in the field's own alignment.
    const clang::CharUnits alignment = context_->getDeclAlign(field);
    const clang::CharUnits usual =
        context_->getTypeAlignInChars(field->getType().getCanonicalType());
    is_packed |= alignment < usual;
    text += concat(indent_, declaration(field->getType(), name_of_field(*field), false),
                   alignment < usual ? " __attribute__((packed))" : "",
                   alignment != usual ? aligned_to(alignment) : "", ";\n");
  }
  indent_ = outer;
  field_names_ = std::move(outer_names);
  const bool is_aligned = is_packed || record.hasAttr<clang::AlignedAttr>();
  return concat(text, indent, '}', is_aligned ? aligned_to(layout.getAlignment()) : "");
}

void HostTypes::assert_layout(const clang::RecordDecl &record, const std::string &name) {
  const clang::ASTRecordLayout &layout = context_->getASTRecordLayout(&record);
  std::string facts = concat("sizeof(", name, ") == ", layout.getSize().getQuantity());
  for (const clang::FieldDecl *field : record.fields()) {
    if (is_plain_record(record) && !field->getName().empty()) {
      facts += concat(" &&\n    offsetof(", name, ", ", name_of_field(*field),
                      ") == ", layout.getFieldOffset(field->getFieldIndex()) / 8);
    }
  }
  add_once(concat("CPUDEV_ASSERT_LAYOUT_(", facts, ");\n\n"));
}

void HostTypes::add_guarded(const std::string &name, const std::string &definition) {
  // Two records of one name may have the same layout, and fields of other types.
  const std::string fields = "CPUDEV_FIELDS_" + name;
  const std::string digest = "0x" + digest_of(definition);
  add_once(concat("#ifndef CPUDEV_HAS_", name, "\n#define CPUDEV_HAS_", name, "\n#define ", fields,
                  ' ', digest, '\n', definition, ";\n#elif defined(", fields, ") && ", fields,
                  " != ", digest, "\n#error \"two sources define ", name,
                  " in different ways; rename one\"\n#endif\n\n"));
}

void HostTypes::add_once(const std::string &text) {
  if (added_.insert(text).second) {
    definitions_ += text;
  }
}

} // namespace cpudev::compiler
