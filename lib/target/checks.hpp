// Checked mode: what a checked kernel and the runtime agree on. Stored kernel libraries rely on it,
// so it only grows. lib/compiler/checks/ makes the calls, and lib/runtime/check/ answers them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

struct cpudev_kernel_services;

namespace cpudev::target {

/// A set of these flags.
using Checks = std::uint32_t;
inline constexpr Checks check_bounds = 1;
inline constexpr Checks check_races = 2;
inline constexpr Checks check_barriers = 4;
inline constexpr Checks check_uninit = 8;
inline constexpr Checks all_checks = 15;

/// A kernel's checks are in its record's flags, from this bit up.
inline constexpr unsigned first_check_flag = 8;

/// With any of these, one thread runs a launch, with a call of the entry for each group in turn.
inline constexpr Checks serial_checks = check_races | check_barriers | check_uninit;

/// Reads `1`, `all`, `0`, `none`, or names with commas between, in any case. Nothing if it is bad.
std::optional<Checks> parse_checks(std::string_view text);
inline constexpr const char *checks_in_words =
    "1 for all checks, or a list of bounds, races, barriers and uninit";

/// As parse_checks() reads it.
std::string text_of_checks(Checks checks);

/// An instruction or a declaration in the source. Each has an address of its own.
struct CheckSite {
  enum Flag : std::uint32_t {
    reads = 1,
    writes = 2,
    is_atomic = 4,
    acquires = 8,
    releases = 16,
    /// It copies or fills a range, whose length is known only at run time.
    is_bulk = 32,
    /// The barrier belongs to a work-group or sub-group function, or to a wait for a copy.
    is_collective = 64,
    /// Only a sub-group meets there.
    of_sub_group = 128,
    /// It declares a variable.
    declares = 256,
    // How an undefined value is used. With none of these, it is stored to global memory.
    decides_branch = 512,
    forms_address = 1024,
    is_printed = 2048,
    accesses_image = 4096
  };

  std::uint32_t flags;
  /// Zero if it is unknown.
  std::uint32_t line;
  // Three texts follow, each with a NUL, and empty if it is unknown: the file, the line's text, and
  // the name of the variable or collective function.
};

/// What a pointer was derived from. The runtime makes those of arguments and allocations, and the
/// compiler those of variables.
struct CheckedObject {
  enum class Kind : std::uint64_t {
    of_runtime,
    // A variable's name follows the object, with a NUL. It is empty if it is unknown.
    private_variable,
    local_variable,
    global_variable,
    constant_variable
  };

  /// Offsets count from this address. Zero for a variable or a local-memory argument.
  std::uint64_t start;
  /// The bytes that may be read, and written. Both are zero once it has been freed.
  std::uint64_t readable;
  std::uint64_t writable;
  /// The bits of an offset that alignment is judged by: as far as `start` is known to be aligned.
  std::uint64_t aligned_bits;
  Kind kind;
};

/// What cpudev_kernel_services::checks points to in the launch of a checked kernel. Each function
/// first takes the very services that the kernel was given, since the runtime keeps its state
/// behind them. `item` is a work-item's global linear id. `index` is its local linear id, in the
/// group that is running.
struct CheckServices {
  using Self = const cpudev_kernel_services *;
  using Site = const CheckSite *;
  using Object = const CheckedObject *;

  // For every check. These two may be called for any value, from any thread, and more often than
  // needed. The result is never null, and stays unchanged until the launch ends.

  /// For the pointer, local-memory or image parameter that has this number.
  Object (*argument)(Self, std::uint64_t number);
  /// For a pointer that came from memory or from an integer.
  Object (*find)(Self, std::uint64_t address);

  // For bounds, from any thread. The access is not performed.

  /// It is outside its object, or misaligned, or the object forbids it.
  void (*refuse_access)(Self, Site, std::uint64_t item, Object, std::uint64_t offset,
                        std::uint64_t size);
  /// `parameter` is the image's number, or the greatest integer if that is unknown.
  void (*refuse_pixel)(Self, Site, std::uint64_t item, std::uint64_t parameter, std::int64_t x,
                       std::int64_t y, std::int64_t z);

  // For races.

  /// Comes just before each access that may be to local or global memory. A write that is neither
  /// atomic nor bulk has at most 8 bytes, which are `value`. A bulk write has the address of its
  /// source there, or zero if it fills. In a vector, all lanes call this before any lane writes.
  void (*access)(Self, Site, std::uint64_t index, Object, std::uint64_t offset,
                 std::uint64_t address, std::uint64_t size, std::uint64_t value);
  void (*fence)(Self, std::uint64_t index);

  // For races and barriers. All work-items that reach a barrier arrive before any of them departs.

  void (*arrive)(Self, Site, std::uint64_t index, std::uint64_t fence_flags);
  /// Nonzero ends the work-item. That is for a work-group's barrier that not all of it reached.
  std::uint64_t (*depart)(Self, Site, std::uint64_t index);

  // For uninit. Every bit of memory has a shadow, which is 1 while the bit is undefined. Local
  // memory starts so in each group, and the kernel says when private memory does.

  /// For at most 8 bytes. A later use_undefined() may name this site as its origin.
  std::uint64_t (*load_shadow)(Self, Site, std::uint64_t index, Object, std::uint64_t offset,
                               std::uint64_t address, std::uint64_t size);
  /// For at most 8 bytes. Returns whether they are in global memory.
  std::uint64_t (*store_shadow)(Self, std::uint64_t address, std::uint64_t size,
                                std::uint64_t shadow);
  /// The ranges may overlap.
  void (*copy_shadow)(Self, std::uint64_t to, std::uint64_t from, std::uint64_t size);
  /// Gives each byte the shadow `byte`.
  void (*fill_shadow)(Self, std::uint64_t address, std::uint64_t size, std::uint64_t byte);
  /// `origin` is the read, or the variable's declaration, that the value came from.
  void (*use_undefined)(Self, Site, std::uint64_t index, Site origin);
  /// Follows the store_shadow() calls of a value that has undefined bits.
  void (*store_undefined)(Self, std::uint64_t address, std::uint64_t size, std::uint64_t index,
                          Site origin);
};

} // namespace cpudev::target
