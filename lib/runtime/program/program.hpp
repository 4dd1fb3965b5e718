#pragma once

#include "os/shared_object.hpp"
#include "program/stateless_library.hpp"
#include "program/variables.hpp"
#include "support/handle.hpp"
#include "target/target.hpp"

#include <cpudev/program.h>

#include <unordered_map>
#include <variant>

namespace cpudev::program {

struct ProgramForms;

/// A loaded kernel library, or the result of an on-demand build. It is checked, and immutable once
/// a caller has it. Its kernels keep it, and so its code, alive.
struct Program {
  static constexpr Kind kind = Kind::program;

  // Out of line, because the forms in turn hold programs.
  Program();
  Program(Program &&) noexcept;
  ~Program();

  /// `name` must live as long as the program.
  void add_kernel(std::string_view name, const cpudev_kernel_desc *record);

  /// Empty for a linked-in table. It comes first, because what follows points into it.
  std::variant<os::SharedObject, StatelessLibrary> code;
  /// Empty if no further form of a kernel can be compiled.
  Ref<ProgramForms> forms;
  /// The library's manifest, if it has one, until with_forms() has read it.
  std::string manifest;
  /// The library's record, until with_forms() has made `variables` of it.
  target::Variables variable_layout;
  /// Empty in the library of a form, whose code uses that of the program it serves.
  VariableBlock variables;
  /// The records are null if the program is compiled on demand.
  std::unordered_map<std::string_view, const cpudev_kernel_desc *> kernels;
  /// Joined by ';'.
  std::string kernel_names;
  target::Target target;
  std::string path;
  std::string build_log;
  /// The index of the loaded binary among the candidates.
  std::uint32_t selected = 0;
  bool has_initializer = false;
};

} // namespace cpudev::program
