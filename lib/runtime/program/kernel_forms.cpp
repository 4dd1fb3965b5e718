#include "program/kernel_forms.hpp"

#include <bit>
#include <mutex>

namespace cpudev::program {
namespace {

/// A kernel without generic code is compiled at once for this many shapes. More would let a program
/// that tries many sizes compile for each; fewer would add the generic form to most programs.
constexpr std::uint32_t most_eager_shapes = 3;
/// Formats multiply the shapes of a kernel with images, and its generic form is much slower.
constexpr std::uint32_t most_eager_shapes_with_images = 12;
/// Further shapes run the generic form. A launch searches these one by one.
constexpr std::uint32_t most_shapes = 64;

/// A compile takes about this long to start, and then this long for each instruction.
constexpr std::uint64_t compile_start_ns = 30'000'000;
constexpr std::uint64_t compile_ns_per_instruction = 20'000;
/// About how many times faster a specialized form is, where the generic one cannot fill vectors.
constexpr std::uint64_t gain_on_short_rows = 8;
/// The same for a kernel with images, whose generic form makes a call for each pixel.
constexpr std::uint64_t gain_with_images = 32;
/// How many of the manifest's instructions a thread runs in a nanosecond, in full vectors.
constexpr std::uint64_t instructions_per_ns = 64;

/// Specializing cannot shorten this part of a launch.
constexpr std::uint64_t launch_overhead_ns = 1'000;
/// Reading the clock would slow launches shorter than this, so only some of those are timed.
constexpr std::uint64_t always_timed_ns = 20'000;
constexpr std::uint64_t launches_per_sample = 64;

constexpr std::uint64_t no_shape = 0;

/// With fewer, giving each lane a group would leave threads without work.
constexpr std::uint64_t many_groups_per_thread = 32;
/// With fewer, a thread runs its work-items quicker one by one.
constexpr std::uint64_t least_lanes_per_thread = 4;
/// With no more, a register of 16 lanes would be half idle.
constexpr std::uint64_t few_lanes_per_thread = 8;

// A key has the rank and two flags, and then a length and a local size for each axis.
constexpr unsigned first_axis_bit = 4;
constexpr unsigned length_bits = 6;
constexpr unsigned axis_bits = 20;
static_assert(target::longest_known_axis < 1 << length_bits &&
              limits::group_size.most < 1 << (axis_bits - length_bits));

/// Programs try a kernel at many lengths, so a shape tells apart only those that could change its
/// layout. With one axis, there is only the choice between full vectors, short ones and scalar
/// code.
std::uint64_t rough_length(const Geometry &g, std::size_t axis, bool sees_groups,
                           std::uint64_t threads) noexcept {
  const std::uint64_t length = sees_groups ? g.group_count[axis] : g.global_size[axis];
  if (g.rank == 1) {
    if (length < std::max(target::shortest_long_axis, least_lanes_per_thread * threads)) {
      return 1;
    }
    return g.global_size[0] <= few_lanes_per_thread * threads ? few_lanes_per_thread
                                                              : target::longest_known_axis;
  }
  return std::min<std::uint64_t>(sees_groups ? length : std::bit_floor(length),
                                 target::longest_known_axis);
}

/// Packs what shape_of() reads.
std::uint64_t shape_key(const FormRequest &request, bool sees_groups,
                        std::uint64_t threads) noexcept {
  const Geometry &g = request.geometry;
  const std::uint64_t offsets = g.global_offset[0] | g.global_offset[1] | g.global_offset[2];
  std::uint64_t largest = g.global_size[0] * g.global_size[1] * g.global_size[2];
  if (offsets != 0) [[unlikely]] {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      largest |= g.global_offset[axis] + g.global_size[axis];
    }
  }
  if (largest >> 31 != 0 || request.has_extra_local_memory) [[unlikely]] {
    return no_shape;
  }
  // Rows that are short even across groups can fill a vector only several at a time, in a group.
  const bool has_short_rows =
      g.rank > 1 && g.global_size[0] > 1 && g.global_size[0] < target::shortest_long_axis;
  if ((sees_groups || has_short_rows) &&
      g.groups() * g.items_per_group() == g.global_size[0] * g.global_size[1] * g.global_size[2]) {
    sees_groups = true;
  } else if (sees_groups) {
    return no_shape;
  }
  const bool has_many_groups =
      sees_groups && g.items_per_group() > 1 && g.groups() >= many_groups_per_thread * threads;
  std::uint64_t key =
      g.rank | std::uint64_t{offsets != 0} << 2 | std::uint64_t{has_many_groups} << 3;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t size = sees_groups ? g.local_size[axis] : 0;
    key |= (size << length_bits | rough_length(g, axis, sees_groups, threads))
           << (first_axis_bit + axis * axis_bits);
  }
  return key;
}

target::LaunchShape shape_of(std::uint64_t key, std::vector<std::uint64_t> local_bytes) {
  target::LaunchShape shape;
  shape.rank = key & 3;
  shape.has_offset = (key >> 2 & 1) != 0;
  shape.has_many_groups = (key >> 3 & 1) != 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint32_t field = key >> (first_axis_bit + axis * axis_bits) & ((1 << axis_bits) - 1);
    shape.length[axis] = field & ((1 << length_bits) - 1);
    shape.local_size[axis] = field >> length_bits;
  }
  shape.local_bytes = std::move(local_bytes);
  return shape;
}

/// The key with each length rounded up to a power of two.
std::uint64_t coarse_key(std::uint64_t key) noexcept {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t shift = first_axis_bit + axis * axis_bits;
    const std::uint64_t length = key >> shift & ((1 << length_bits) - 1);
    key ^= (length ^ std::bit_ceil(length)) << shift;
  }
  return key;
}

/// A specialized form may need more memory than the generic one.
bool is_within_limits(const Form &form, const target::LaunchShape &shape) {
  std::uint64_t local_bytes = form.local_memory_size;
  for (const std::uint64_t bytes : shape.local_bytes) {
    local_bytes = round_up(local_bytes, CPUDEV_LOCAL_ALIGNMENT) + bytes;
  }
  const auto [x, y, z] = shape.local_size;
  const std::uint64_t items =
      shape.has_local_size() ? std::uint64_t{x} * y * z : limits::group_size.most;
  return local_bytes <= limits::local_memory.most &&
         form.item_memory_for(items) <= limits::item_memory.most;
}

} // namespace

void ShapeRecord::add_sample(std::uint64_t ns) noexcept {
  ns -= std::min(ns, launch_overhead_ns);
  const std::uint64_t usual = usual_ns_.load(std::memory_order_relaxed);
  const std::uint64_t launches = launches_.load(std::memory_order_relaxed);
  // A thread that lost its CPU must not count for the many launches that one sample stands for.
  if (launches > launches_per_sample) {
    ns = std::min(ns, 4 * usual + launch_overhead_ns);
  }
  // Before the first launch there was only a guess.
  usual_ns_.store(launches <= 1 ? ns : (usual + ns) / 2, std::memory_order_relaxed);
}

KernelForms::~KernelForms() {
  for (const std::atomic<const KnownSizes *> &known : known_sizes_) {
    delete known.load(std::memory_order_relaxed);
  }
  for (ShapeRecord *record = newest_.load(std::memory_order_relaxed); record != nullptr;) {
    delete std::exchange(record, record->older_);
  }
}

KernelForms::Choice KernelForms::choose(const FormRequest &request,
                                        const cpudev_launch *to_remember) {
  // The serial checks take far longer than any form of the kernel.
  const std::uint64_t key = (request.kernel.checks & target::serial_checks) != 0
                                ? no_shape
                                : shape_key(request, described_.sees_groups, request.threads);
  ShapeRecord *record = find(key, request);
  if (record == nullptr) [[unlikely]] {
    record = add(key, request);
    if (record == nullptr) {
      return {&generic(request.kernel), nullptr};
    }
  }
  if (to_remember != nullptr &&
      known_sizes_[place_of(*to_remember)].load(std::memory_order_relaxed) == nullptr) {
    remember(*to_remember, request, *record);
  }
  return choose_for(*record, request);
}

[[gnu::noinline]] void KernelForms::remember(const cpudev_launch &launch,
                                             const FormRequest &request, ShapeRecord &record) {
  auto known = std::make_unique<KnownSizes>(
      KnownSizes{{}, launch.rank, launch.flags, request.threads, request.geometry, &record});
  for (std::size_t index = 0; index < known->fields.size(); ++index) {
    known->fields[index] = KnownSizes::field(launch, index);
  }
  tsan::release(&known_sizes_);
  const KnownSizes *empty = nullptr;
  const KnownSizes *added = known.release();
  if (!known_sizes_[place_of(launch)].compare_exchange_strong(empty, added)) {
    delete added;
  }
}

inline ShapeRecord *KernelForms::find(std::uint64_t key,
                                      const FormRequest &request) const noexcept {
  ShapeRecord *record = newest_.load(std::memory_order_acquire);
  tsan::acquire(&newest_);
  while (record != nullptr && (record->key_ != key || !record->has_arguments_of(request))) {
    record = record->older_;
  }
  return record;
}

/// Lengths are only hints, so a solver that shrinks its launch step by step needs no form for each.
/// The cache is asked only after this, since loading a form costs more than its hint would gain.
const Form *KernelForms::find_similar(std::uint64_t key,
                                      const FormRequest &request) const noexcept {
  for (const ShapeRecord *record = newest_.load(std::memory_order_acquire); record != nullptr;
       record = record->older_) {
    if (coarse_key(record->key_) == coarse_key(key) && record->has_arguments_of(request) &&
        record->final_form_.load(std::memory_order_acquire) == &record->specialized_.form) {
      tsan::acquire(record);
      return &record->specialized_.form;
    }
  }
  return nullptr;
}

/// Returns null if the kernel has too many shapes.
[[gnu::noinline]] ShapeRecord *KernelForms::add(std::uint64_t key, const FormRequest &request) {
  const Specialization setting = compiler_.machine().settings.specialization;
  const bool is_forced = setting == Specialization::always;
  if (!is_forced && shape_count_.load(std::memory_order_relaxed) >= most_shapes) {
    return nullptr;
  }
  const std::lock_guard lock(mutex_);
  if (ShapeRecord *added_meanwhile = find(key, request)) {
    return added_meanwhile;
  }
  auto record = std::make_unique<ShapeRecord>();
  record->key_ = key;
  if (key == no_shape) {
    record->final_form_ = &generic(request.kernel);
  } else {
    for (const std::uint32_t slot : request.kernel.local_slots) {
      limits::local_memory.check(
          record->local_bytes_.emplace_back(request.arguments.local_bytes(slot)));
    }
    for (const std::uint32_t slot : request.kernel.image_mode_slots) {
      record->image_modes_.push_back(request.arguments.image_mode(slot));
    }
    const bool has_code = request.kernel.entry != nullptr || compiler_.is_complete() ||
                          has_generic_.load(std::memory_order_relaxed);
    const std::uint32_t eager_shapes =
        record->image_modes_.empty() ? most_eager_shapes : most_eager_shapes_with_images;
    const bool is_eager = is_forced || (!has_code && shape_count_ < eager_shapes);
    const bool is_wanted = setting != Specialization::never;
    if (const Form *similar = is_forced ? nullptr : find_similar(key, request)) {
      record->final_form_ = similar;
    } else if (!is_wanted || !specialize(*record, request,
                                         is_eager ? Origin::cache_or_compiler : Origin::cache)) {
      const Form &fallback = generic(request.kernel);
      record->final_form_ = is_eager || !is_wanted ? &fallback : nullptr;
      start_counting(*record, request);
    }
  }
  record->older_ = newest_.load(std::memory_order_relaxed);
  ++shape_count_;
  tsan::release(&newest_);
  newest_.store(record.get(), std::memory_order_release);
  return record.release();
}

/// One launch may be long enough to pay for a compile, so the first is judged by its size.
void KernelForms::start_counting(ShapeRecord &record, const FormRequest &request) const noexcept {
  const Geometry &g = request.geometry;
  const std::uint64_t items = g.global_size[0] * g.global_size[1] * g.global_size[2];
  const std::uint64_t row = described_.sees_groups ? g.local_size[0] : g.global_size[0];
  const bool has_short_rows = row < target::shortest_long_axis && items >= 2 * row;
  const std::uint64_t gain = has_short_rows ? gain_on_short_rows : 1;
  const std::uint64_t instructions = std::min<std::uint64_t>(described_.instructions, 1 << 24);
  record.patience_ns_ = (compile_start_ns + instructions * compile_ns_per_instruction) / gain;
  const std::uint64_t slowdown = record.image_modes_.empty() ? gain : gain_with_images;
  record.usual_ns_ =
      items * instructions * slowdown / instructions_per_ns / compiler_.machine().launch_threads;
}

/// Launches count when they are submitted, so that a long backlog does not all run generic code.
KernelForms::Choice KernelForms::count_launch(ShapeRecord &record, const FormRequest &request) {
  const std::uint64_t earlier = record.launches_.load(std::memory_order_relaxed);
  record.launches_.store(earlier + 1, std::memory_order_relaxed);
  const std::uint64_t usual_ns = record.usual_ns_.load(std::memory_order_relaxed);
  const Form &fallback = generic(request.kernel);
  // Other threads go on with the generic form meanwhile.
  if (((earlier + 1) * usual_ns >= record.patience_ns_ || request.is_recorded) &&
      !record.is_being_specialized_.exchange(true)) [[unlikely]] {
    if (!specialize(record, request, Origin::cache_or_compiler)) {
      tsan::release(&record);
      record.final_form_.store(&fallback, std::memory_order_release);
    }
    return {record.final_form_.load(std::memory_order_relaxed), nullptr};
  }
  const bool is_timed =
      usual_ns >= always_timed_ns || earlier % launches_per_sample == 0 || earlier < 8;
  return {&fallback, is_timed ? &record : nullptr};
}

[[gnu::noinline]] bool KernelForms::specialize(ShapeRecord &record, const FormRequest &request,
                                               Origin origin) const {
  target::LaunchShape shape = shape_of(record.key_, record.local_bytes_);
  shape.image_modes = record.image_modes_;
  std::optional<LoadedForm> made = compiler_.specialized(request.kernel.name, shape, origin);
  if (!made || !is_within_limits(made->form, shape)) {
    return false;
  }
  record.specialized_ = std::move(*made);
  tsan::release(&record);
  record.final_form_.store(&record.specialized_.form, std::memory_order_release);
  return true;
}

const Form &KernelForms::generic(const Kernel &kernel) {
  return generic_.get([&] { return load_generic(kernel); }).form;
}

LoadedForm KernelForms::load_generic(const Kernel &kernel) {
  LoadedForm loaded{static_cast<const Form &>(kernel), {}};
  try {
    if (kernel.entry == nullptr) {
      loaded = compiler_.generic(kernel.name);
    }
  } catch (const Error &) {
    const cpudev_kernel_desc *fallback = kernel.program->kernels.at(kernel.name);
    if (fallback == nullptr) {
      throw;
    }
    loaded.form = read_form(*fallback);
  }
  has_generic_.store(true, std::memory_order_relaxed);
  return loaded;
}

ProgramForms::ProgramForms(const host::Machine &machine, target::Manifest manifest)
    : compiler(machine, std::move(manifest)) {
  for (const target::ManifestKernel &kernel : compiler.manifest().kernels) {
    kernels.try_emplace(kernel.signature.name, compiler, kernel);
  }
}

} // namespace cpudev::program
