#include "program/load.hpp"

#include "os/file_system.hpp"
#include "program/elf.hpp"
#include "program/kernel.hpp"
#include "program/record.hpp"
#include "program/selection.hpp"
#include "target/kernel_format.hpp"

#include <optional>

namespace cpudev::program {
namespace {

/// Once the dynamic loader holds this many libraries, stateless ones are loaded without it. Until
/// then its lists cost little, and debuggers see only the libraries that it loads.
constexpr std::size_t most_for_dynamic_loader = 512;

/// Runs `read` on a library's records, and reports what would be a caller's bad argument as a fault
/// of the library.
template <class Read> auto blaming_library(Read read) {
  try {
    return read();
  } catch (const Error &error) {
    switch (error.status()) {
    case CPUDEV_ERROR_UNSUPPORTED_FEATURE:
    case CPUDEV_ERROR_INVALID_ENUMERATION:
      fail(CPUDEV_ERROR_UNSUPPORTED_FORMAT, error.what());
    case CPUDEV_ERROR_UNSUPPORTED_FORMAT:
    case CPUDEV_ERROR_LIMIT_EXCEEDED:
      throw;
    default:
      fail(CPUDEV_ERROR_INVALID_BINARY, error.what());
    }
  }
}

void check_table(const cpudev_library *table) {
  blaming_library([&] {
    if (table != nullptr) {
      check_format_version(table->format_version);
    }
    read_record(table, 0, "the table", offsetof(cpudev_library, variables));
  });
}

void index_kernels(const cpudev_library &table, Program &program) {
  if (table.kernels == nullptr && table.kernel_count != 0) {
    fail(CPUDEV_ERROR_INVALID_BINARY, "the table's list of kernels is NULL");
  }
  for (const cpudev_kernel_desc *desc : std::span(table.kernels, table.kernel_count)) {
    blaming_library([&] { read_kernel(desc); });
    program.add_kernel(desc->name != nullptr ? desc->name : "", desc);
  }
}

/// A binary, with its contents if it is a file.
class Candidate {
public:
  explicit Candidate(const cpudev_binary &binary) : binary_(&binary) {
    if (binary.path != nullptr) {
      contents_ = os::read_library_file(binary.path);
    }
  }

  target::Target target() const {
    if (binary_->table == nullptr) {
      return read_library_target(image());
    }
    check_table(binary_->table);
    if (binary_->table->target == nullptr) {
      fail(CPUDEV_ERROR_INVALID_BINARY, "the table's target is NULL");
    }
    return target::Target::parse(binary_->table->target);
  }

  Program load() const {
    Program program;
    const cpudev_library *table = binary_->table;
    if (table == nullptr) {
      const auto get_table = reinterpret_cast<const cpudev_library *(*)()>(load_code(program));
      if (get_table == nullptr) {
        fail(CPUDEV_ERROR_INVALID_BINARY, "it does not export ", target::table_function);
      }
      table = get_table();
      check_table(table);
      program.manifest = find_manifest(image());
    }
    index_kernels(*table, program);
    if (table->struct_size >= sizeof *table && table->variables != nullptr) {
      program.variable_layout = blaming_library([&] { return read_variables(table->variables); });
    }
    program.path = binary_->path != nullptr ? binary_->path : "";
    return program;
  }

private:
  /// Returns the address of the library's table function, or null.
  void *load_code(Program &program) const {
    if (os::SharedObject::live_copies() >= most_for_dynamic_loader) {
      if (auto library = StatelessLibrary::load(image())) {
        return program.code.emplace<StatelessLibrary>(std::move(*library)).table_function;
      }
    }
    os::SharedObject object = binary_->path != nullptr
                                  ? os::SharedObject::from_file(binary_->path, image())
                                  : os::SharedObject::from_memory(image());
    return program.code.emplace<os::SharedObject>(std::move(object)).symbol(target::table_function);
  }

  os::Bytes image() const noexcept {
    return binary_->path != nullptr
               ? std::as_bytes(std::span(contents_))
               : os::Bytes(static_cast<const std::byte *>(binary_->image), binary_->image_size);
  }

  const cpudev_binary *binary_;
  std::string contents_;
};

/// The error's text, after the name of the candidate that it is about.
std::string blame(std::span<const cpudev_binary> candidates, std::size_t index,
                  const Error &error) {
  const cpudev_binary &binary = candidates[index];
  if (binary.path != nullptr) {
    return concat(binary.path, ": ", error.what());
  }
  const char *kind = binary.table != nullptr ? "table" : "image";
  return candidates.size() == 1 ? concat("the ", kind, ": ", error.what())
                                : concat(kind, ' ', index, ": ", error.what());
}

bool is_variant(std::string_view name, std::string_view prefix) {
  constexpr std::string_view suffix = ".so";
  if (name.size() < prefix.size() + suffix.size() || !name.starts_with(prefix) ||
      !name.ends_with(suffix)) {
    return false;
  }
  name.remove_prefix(prefix.size());
  name.remove_suffix(suffix.size());
  try {
    // The base alone tells a variant from another library's file; the note gives the real target.
    target::Target::parse(name.substr(0, name.find('+')));
    return true;
  } catch (const Error &) {
    return false;
  }
}

} // namespace

target::Target target_of(const cpudev_binary &binary) {
  try {
    return Candidate(binary).target();
  } catch (const Error &error) {
    fail(error.status(), blame({&binary, 1}, 0, error));
  }
}

Ref<Program> load_best(const target::Isa &isa, std::span<const cpudev_binary> candidates) {
  Selection selection(isa);
  std::optional<Candidate> best;
  std::uint32_t selected = 0;
  for (std::uint32_t index = 0; index < candidates.size(); ++index) {
    try {
      if (Candidate candidate(candidates[index]); selection.offer(candidate.target())) {
        best = std::move(candidate);
        selected = index;
      }
    } catch (const Error &error) {
      const bool is_sound = error.status() == CPUDEV_ERROR_UNSUPPORTED_TARGET ||
                            error.status() == CPUDEV_ERROR_UNSUPPORTED_FORMAT;
      if (!is_sound || candidates.size() == 1) {
        fail(error.status(), blame(candidates, index, error));
      }
      selection.note_unfit(blame(candidates, index, error));
    }
  }
  if (!best) {
    selection.fail_none_fit();
  }
  try {
    Program program = best->load();
    program.target = selection.best();
    program.selected = selected;
    return Ref<Program>::make(std::move(program));
  } catch (const Error &error) {
    fail(error.status(), blame(candidates, selected, error));
  }
}

Ref<Program> load_best_variant(const target::Isa &isa, std::string_view stem) {
  const std::string directory(stem.substr(0, stem.rfind('/') + 1));
  const std::string prefix = concat(stem.substr(directory.size()), '.');
  std::vector<std::string> paths;
  for (const std::string &name : os::list_directory(directory.empty() ? "." : directory)) {
    if (is_variant(name, prefix)) {
      paths.push_back(directory + name);
    }
  }
  if (paths.empty()) {
    fail(CPUDEV_ERROR_NOT_FOUND, "no file is called ", stem, ".TARGET.so");
  }
  std::vector<cpudev_binary> candidates(paths.size());
  for (std::size_t index = 0; index < paths.size(); ++index) {
    candidates[index].path = paths[index].c_str();
  }
  return load_best(isa, candidates);
}

} // namespace cpudev::program
