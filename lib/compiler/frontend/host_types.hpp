// The types of OpenCL C as a host program in C or C++ must declare them, with the same layout.
#pragma once

#include <clang/AST/Type.h>

#include <deque>
#include <set>
#include <string>

namespace cpudev::compiler {

/// `name`, or with an underscore after it if C, C++ or the header reserves it.
std::string host_name(llvm::StringRef name);

class HostTypes {
public:
  /// Such as "const float (*name)[4]". The types that it mentions join definitions().
  std::string declare(clang::QualType type, const std::string &name,
                      const clang::ASTContext &context);

  /// Whether a variable called `name` would hide one of the definitions.
  bool has_typedef(const std::string &name) const { return typedefs_.contains(name); }

  /// Each is guarded, so that several headers can have it. Its layout is asserted all the same.
  const std::string &definitions() const { return definitions_; }

private:
  std::string declaration(clang::QualType type, const std::string &declarator, bool is_pointee);
  std::string name_of_scalar(clang::QualType type);
  std::string name_of_record(clang::QualType type, bool is_pointee);
  std::string name_of_unnamed(const clang::RecordDecl &record, const std::string &keyword);
  std::string members(const clang::RecordDecl &record, const std::string &indent);
  void assert_layout(const clang::RecordDecl &record, const std::string &name);
  void add_guarded(const std::string &name, const std::string &definition);
  void add_once(const std::string &text);

  const clang::ASTContext *context_ = nullptr;
  std::string definitions_;
  std::set<std::string> added_;
  std::set<std::string> typedefs_;
  /// Those of the record that is being defined. In C++ they hide the types of the same names.
  std::set<std::string> field_names_;
  /// Those that were only pointed to, and so can be defined later.
  std::deque<clang::QualType> postponed_;
  /// By the current call of declare().
  std::set<const clang::RecordDecl *> defined_;
  std::string indent_;
};

} // namespace cpudev::compiler
