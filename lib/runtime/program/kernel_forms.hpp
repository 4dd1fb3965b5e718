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

/// The launches of one kernel that have one shape.
class ShapeRecord {
public:
  /// Takes in the time of a launch that ran the generic form.
  void add_sample(std::uint64_t ns) noexcept;

private:
  friend class KernelForms;

  /// All of the shape but `local_bytes`. Zero for the launches that have no shape.
  std::uint64_t key_ = 0;
  std::vector<std::uint64_t> local_bytes_;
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
  Choice choose(const FormRequest &request);

private:
  ShapeRecord *find(std::uint64_t key, const FormRequest &request) const noexcept;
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
