/// @file
/// Kernel libraries.
#ifndef CPUDEV_CPP_PROGRAM_HPP
#define CPUDEV_CPP_PROGRAM_HPP

#include <cpudev/cpp/build.hpp>

CPUDEV_BEGIN_NAMESPACE

/// One build of a kernel library: a candidate for program::load().
class binary {
public:
  /// A shared object. No search path applies.
  static binary file(std::string path) { return {std::move(path), nullptr, 0, nullptr}; }

  /// A shared object's bytes, which must last as long as this does.
  static binary memory(const void *image, std::size_t size) {
    return {std::nullopt, image, size, nullptr};
  }

  /// A table that is linked into the program.
  static binary linked(const cpudev_library &table) { return {std::nullopt, nullptr, 0, &table}; }

  /// Its canonical target. It is checked, but not loaded.
  std::string target() const {
    const cpudev_binary raw = to_c();
    return detail::read_text(cpudev_binary_get_target, &raw);
  }

  /// As the C API describes it. The result points into this object.
  cpudev_binary to_c() const noexcept {
    cpudev_binary raw{};
    raw.struct_size = sizeof raw;
    raw.path = path_ ? path_->c_str() : nullptr;
    raw.image = image_;
    raw.image_size = size_;
    raw.table = table_;
    return raw;
  }

private:
  binary(std::optional<std::string> path, const void *image, std::size_t size,
         const cpudev_library *table)
      : path_(std::move(path)), image_(image), size_(size), table_(table) {}

  std::optional<std::string> path_;
  const void *image_;
  std::size_t size_;
  const cpudev_library *table_;
};

/// A loaded kernel library. Loading runs its static initialisers, so load only code that you trust.
/// The errors are those of cpudev_program_load().
class program : public handle<cpudev_program, cpudev_program_retain, cpudev_program_release> {
public:
  using handle::handle;

  /// Loads the best candidate that a device can run.
  static program load(const device &where, const std::vector<binary> &candidates) {
    std::vector<cpudev_binary> raw(candidates.size() + 1);
    std::transform(candidates.begin(), candidates.end(), raw.begin(), std::mem_fn(&binary::to_c));
    return make(cpudev_program_load, where.get(), raw.data(), detail::count_of(candidates.size()));
  }

  /// Loads one file.
  static program load_file(const device &where, const std::string &path) {
    return make(cpudev_program_load_file, where.get(), path.c_str());
  }

  /// Loads one image in memory, which is copied.
  static program load_memory(const device &where, const void *image, std::size_t size) {
    return make(cpudev_program_load_memory, where.get(), image, size);
  }

  /// Loads the best of the files `STEM.TARGET.so`.
  static program load_variants(const device &where, const std::string &stem) {
    return make(cpudev_program_load_variants, where.get(), stem.c_str());
  }

  /// Loads the best of the tables that CPUDEV_DECLARE_VARIANTS() names.
  static program load_linked(const device &where, const cpudev_library *const *tables) {
    return make(cpudev_program_load_linked, where.get(), tables);
  }

  /// Builds OpenCL C and loads the result. The message of status::build_failed has the start of the
  /// log.
  static program from_source(const device &where, const std::string &source,
                             const std::string &options = {}) {
    return make(cpudev_program_build, where.get(), detail::whole_text(source, "the source"),
                detail::whole_text(options, "the options"));
  }

  /// The same for a SPIR-V module, with the errors of check_spirv() too.
  static program from_spirv(const device &where, const std::vector<std::byte> &spirv,
                            const std::string &options = {}) {
    return make(cpudev_program_build_spirv, where.get(), spirv.data(), spirv.size(),
                detail::whole_text(options, "the options"));
  }

  /// Loads what a build made, or throws its status.
  static program load_build(const device &where, const build &made) {
    return make(cpudev_program_load_build, where.get(), made.get());
  }

  /// Answers a query from #cpudev::program_info.
  template <class Tag> info_result_t<program, Tag> get_info() const {
    return detail::ask<Tag>(detail::source_of(cpudev_program_get_info, get()));
  }

  /// The kernel called `name`, which keeps the code loaded. May throw status::not_found.
  kernel get_kernel(const std::string &name) const {
    cpudev_kernel found{};
    check(cpudev_program_get_kernel(get(), name.c_str(), &found));
    return {adopt, found};
  }

  /// The program-scope variable `name`, which lasts as long as the program or one of its kernels.
  /// May throw status::not_found. `size` gets its bytes.
  void *get_variable(const std::string &name, std::size_t *size = nullptr) const {
    void *address = nullptr;
    check(cpudev_program_get_variable(get(), name.c_str(), &address, size));
    return address;
  }

private:
  template <class Load, class... Arguments>
  static program make(Load *function, Arguments... arguments) {
    cpudev_program made{};
    check(function(arguments..., &made));
    return {adopt, made};
  }
};

CPUDEV_END_NAMESPACE

#endif
