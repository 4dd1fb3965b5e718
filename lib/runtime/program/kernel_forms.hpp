// Choosing the form of a kernel for a launch, and deciding when another is worth compiling.
//
// A kernel with no code yet is compiled for the shape of its launch, since that costs less than the
// generic form. After a few shapes, or if generic code is at hand, a new shape runs the generic
// form until its launches have taken about as long as a compile would. So compiling costs a program
// at most about as much time again as it spends in generic code.
//
// The thread that submits a launch compiles, before the command exists.
#pragma once

#include "program/form_compiler.hpp"
#include "program/launch_arguments.hpp"
#include "program/launch_geometry.hpp"

namespace cpudev::program {

struct FormRequest;

/// The launches of one kernel that have one shape.
class ShapeRecord {
public:
  /// Takes in the time of a launch that ran the generic form.
  void add_sample(std::uint64_t ns) noexcept;

private:
  friend class KernelForms;

  bool has_arguments_of(const FormRequest &request) const noexcept;

  /// All of the shape but what the arguments give. Zero for the launches that have no shape.
  std::uint64_t key_ = 0;
  std::vector<std::uint64_t> local_bytes_;
  std::vector<std::uint64_t> image_modes_;
  ShapeRecord *older_ = nullptr;
  /// Null while the shape runs generic code, and may yet be specialized.
  std::atomic<const Form *> final_form_{nullptr};

  // Threads update these two without a lock, since a lost update only delays a guess.
  std::atomic<std::uint64_t> launches_{0};
  std::atomic<std::uint64_t> usual_ns_{0};
  /// The run time at which the shape is specialized.
  std::uint64_t patience_ns_ = 0;
  std::atomic<bool> is_being_specialized_{false};
  LoadedForm specialized_;
};

/// A launch that is about to be submitted. Its local arguments are not placed yet.
struct FormRequest {
  const Kernel &kernel;
  const Geometry &geometry;
  const Arguments &arguments;
  std::uint32_t threads;
  /// The launch asks for local memory besides its arguments.
  bool has_extra_local_memory;
  /// A graph records it, so it will run often and never ask again.
  bool is_recorded;
};

inline bool ShapeRecord::has_arguments_of(const FormRequest &request) const noexcept {
  const std::uint32_t *slot = request.kernel.local_slots.data();
  for (const std::uint64_t bytes : local_bytes_) {
    if (bytes != request.arguments.local_bytes(*slot++)) {
      return false;
    }
  }
  slot = request.kernel.image_mode_slots.data();
  for (const std::uint64_t mode : image_modes_) {
    if (mode != request.arguments.image_mode(*slot++)) {
      return false;
    }
  }
  return true;
}

/// The sizes that a caller gave, and what followed from them. Most launches repeat an earlier one's
/// sizes, and comparing those costs less than working out a geometry and a shape.
struct KnownSizes {
  /// The fields of a launch from `global_size` to `local_memory_size`.
  using Fields = std::array<std::uint64_t, 10>;
  static constexpr std::size_t first_field = offsetof(cpudev_launch, global_size);
  static_assert(first_field + sizeof(Fields) == offsetof(cpudev_launch, arguments));

  static std::uint64_t field(const cpudev_launch &launch, std::size_t index) noexcept {
    std::uint64_t value = 0;
    std::memcpy(&value, reinterpret_cast<const char *>(&launch) + first_field + 8 * index, 8);
    return value;
  }

  bool matches(const cpudev_launch &launch, std::uint32_t team_threads) const noexcept {
    std::uint64_t differences =
        (launch.rank ^ rank) | (launch.flags ^ flags) | (team_threads ^ threads);
#pragma GCC unroll 10
    for (std::size_t index = 0; index < fields.size(); ++index) {
      differences |= field(launch, index) ^ fields[index];
    }
    return differences == 0;
  }

  Fields fields;
  std::uint32_t rank;
  cpudev_launch_flags flags;
  std::uint32_t threads;
  Geometry geometry;
  /// Its local arguments and image modes may be other than those of a launch that matches.
  ShapeRecord *shape;
};

class KernelForms {
public:
  KernelForms(const FormCompiler &compiler, const target::ManifestKernel &described) noexcept
      : compiler_(compiler), described_(described) {}
  KernelForms(const KernelForms &) = delete;
  ~KernelForms();

  const target::ManifestKernel &described() const noexcept { return described_; }

  struct Choice {
    /// Lives as long as this object.
    const Form *form;
    /// If it is not null, the launch is to be timed for it.
    ShapeRecord *timed;
  };

  /// Takes no lock for a shape that it has seen. Throws if the kernel has no code, and none can be
  /// compiled.
  Choice choose(const FormRequest &request, const cpudev_launch *to_remember = nullptr);

  /// Null unless choose() was given such a launch to remember.
  const KnownSizes *recall(const cpudev_launch &launch, std::uint32_t threads) const noexcept {
    const KnownSizes *known = known_sizes_[place_of(launch)].load(std::memory_order_acquire);
    tsan::acquire(&known_sizes_);
    return known != nullptr && known->matches(launch, threads) ? known : nullptr;
  }

  /// As choose(), for a launch whose sizes recall() has found with this shape.
  Choice choose_again(ShapeRecord &shape, const FormRequest &request) {
    return shape.has_arguments_of(request) ? choose_for(shape, request) : choose(request);
  }

private:
  static constexpr int place_bits = 4;

  static std::size_t place_of(const cpudev_launch &launch) noexcept {
    const std::uint64_t sizes = launch.global_size[0] + 3 * launch.local_size[0];
    return static_cast<std::size_t>(sizes * 0x9e3779b97f4a7c15 >> (64 - place_bits));
  }

  Choice choose_for(ShapeRecord &record, const FormRequest &request) {
    if (const Form *form = record.final_form_.load(std::memory_order_acquire)) {
      tsan::acquire(&record);
      return {form, nullptr};
    }
    return count_launch(record, request);
  }

  void remember(const cpudev_launch &launch, const FormRequest &request, ShapeRecord &record);
  ShapeRecord *find(std::uint64_t key, const FormRequest &request) const noexcept;
  const Form *find_similar(std::uint64_t key, const FormRequest &request) const noexcept;
  ShapeRecord *add(std::uint64_t key, const FormRequest &request);
  void start_counting(ShapeRecord &record, const FormRequest &request) const noexcept;
  Choice count_launch(ShapeRecord &record, const FormRequest &request);
  bool specialize(ShapeRecord &record, const FormRequest &request, Origin origin) const;
  const Form &generic(const Kernel &kernel);
  LoadedForm load_generic(const Kernel &kernel);

  const FormCompiler &compiler_;
  const target::ManifestKernel &described_;
  /// A list, which only grows. Each record is complete before it is added.
  std::atomic<ShapeRecord *> newest_{nullptr};
  std::atomic<std::uint32_t> shape_count_{0};
  /// The first sizes to fall on a place keep it, so that readers need no lock.
  std::array<std::atomic<const KnownSizes *>, 1 << place_bits> known_sizes_{};
  /// Held while a shape is added, which may take a compile.
  os::Mutex mutex_;
  os::Lazy<LoadedForm> generic_;
  std::atomic<bool> has_generic_{false};
};

/// The forms of all kernels of a manifest. An on-demand build shares them with its programs.
struct ProgramForms {
  ProgramForms(const host::Machine &machine, target::Manifest manifest);

  /// Null if the manifest has no such kernel.
  KernelForms *find(std::string_view name) {
    const auto found = kernels.find(name);
    return found != kernels.end() ? &found->second : nullptr;
  }

  FormCompiler compiler;
  std::unordered_map<std::string_view, KernelForms> kernels;
};

} // namespace cpudev::program
