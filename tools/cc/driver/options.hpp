// The command line.
#pragma once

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
  /// As Clang's front end spells them.
  std::vector<std::string> clang_arguments;
  bool debug_info = false;
  bool optimize = true;
  bool vectorize = true;
  unsigned width = 0;
  bool remarks = false;
};

/// `arguments` lacks the program's name. Throws a Failure.
Options parse_options(std::span<char *const> arguments);

/// The value of --status-file, even if other options are invalid; or null.
const char *find_status_file(std::span<char *const> arguments);

std::string_view help_text();

} // namespace cpudev::cc
