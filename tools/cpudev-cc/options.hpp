// The command line.
#pragma once

#include "program/build_options.hpp"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cpudev::cc {

enum class Action { build, show_help, show_version };

enum class Product {
  kernel_library,
  /// Bitcode for no target in particular.
  object,
  /// A relocatable ELF file that defines a table.
  linked_table,
  assembly,
  llvm_text
};

struct EmbeddedHeader {
  std::string name;
  std::string file;
};

struct Options {
  Action action = Action::build;
  Product product = Product::kernel_library;
  std::vector<std::string> inputs;
  std::string output;
  std::vector<std::string> targets;
  std::string table_symbol;
  /// Empty if none is wanted.
  std::string dependency_file;
  std::vector<EmbeddedHeader> headers;
  /// A file of more headers and objects, or empty.
  std::string bundle;
  /// Empty if none is wanted.
  std::string status_file;
  program::BuildOptions build;
};

/// `arguments` lacks the program's name. Throws a Failure, but only once it has read them all, so
/// that `options` names the status file even then.
void parse_options(std::span<char *const> arguments, Options &options);

std::string_view help_text();

} // namespace cpudev::cc
