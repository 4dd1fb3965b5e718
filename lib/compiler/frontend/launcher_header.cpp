#include "frontend/launcher_header.hpp"

#include "support/text.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace cpudev::compiler {
namespace {

struct HostParameter {
  std::string declaration;
  /// Initialises a cpudev_argument.
  std::string argument;
};

HostParameter host_parameter(const clang::ParmVarDecl &parameter, const std::string &name,
                             HostTypes &types) {
  const clang::QualType type = parameter.getType();
  const std::string by_value = concat("CPUDEV_ARGUMENT(", name, ')');
  if (type->isImageType()) {
    return {"const void *" + name, concat('{', name, ", 40}")};
  }
  if (type->isSamplerT()) {
    return {"uint64_t " + name, by_value};
  }
  if (const clang::QualType pointee = type->getPointeeType();
      !pointee.isNull() && pointee.getAddressSpace() == clang::LangAS::opencl_local) {
    return {concat("size_t ", name, " /* bytes */"), concat("CPUDEV_LOCAL_ARGUMENT(", name, ')')};
  }
  return {types.declare(type, name, parameter.getASTContext()), by_value};
}

} // namespace

void LauncherHeader::add(const clang::FunctionDecl &kernel) {
  const llvm::StringRef name = kernel.getName();
  if (!wanted_.empty() && !llvm::is_contained(wanted_, name)) {
    return;
  }
  // A parameter must not hide the type of a later one, so the types are gathered first.
  for (const clang::ParmVarDecl *parameter : kernel.parameters()) {
    host_parameter(*parameter, "", types_);
  }
  std::set<std::string> taken;
  std::string parameters;
  std::vector<std::string> arguments;
  for (const clang::ParmVarDecl *parameter : kernel.parameters()) {
    std::string variable =
        parameter->getName().empty() ? "unnamed" : host_name(parameter->getName());
    while (types_.has_typedef(variable) || !taken.insert(variable).second) {
      variable += '_';
    }
    HostParameter host = host_parameter(*parameter, variable, types_);
    parameters += ",\n    " + host.declaration;
    arguments.push_back(std::move(host.argument));
  }
  functions_ += concat("static inline cpudev_status launch_", name,
                       "(\n    cpudev_dispatch cpudev_where", parameters, ") {\n");
  if (!arguments.empty()) {
    functions_ += concat("  const cpudev_argument cpudev_arguments[] = {\n      ",
                         llvm::join(arguments, ",\n      "), "};\n");
  }
  functions_ +=
      concat("  return cpudev_dispatch_kernel(&cpudev_where, \"", name, "\", ",
             arguments.empty() ? "NULL" : "cpudev_arguments", ", ", arguments.size(), ");\n}\n\n");
}

std::string LauncherHeader::text(const std::string &table_symbol) const {
  const std::string body =
      concat(table_symbol.empty() ? "" : concat("CPUDEV_DECLARE_VARIANTS(", table_symbol, ");\n\n"),
             types_.definitions(), functions_);
  // The same for the same kernels, wherever the file is put.
  const std::string guard = "CPUDEV_LAUNCHERS_" + llvm::utohexstr(llvm::xxh3_64bits(body));
  return concat("/* Written by cpudev-cc. Do not edit. */\n#ifndef ", guard, "\n#define ", guard,
                "\n\n#include <cpudev/dispatch.h>\n\n", body, "#endif\n");
}

} // namespace cpudev::compiler
