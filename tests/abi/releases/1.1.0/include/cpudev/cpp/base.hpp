/// @file
/// The namespace of the C++ API.
#ifndef CPUDEV_CPP_BASE_HPP
#define CPUDEV_CPP_BASE_HPP

#if __cplusplus < 201703L
#error "<cpudev/cpudev.hpp> needs C++17 or later"
#endif

#include <cpudev/cpudev.h>

#include <cstddef>
#include <cstdint>

/// @cond
// The library's internals are in `cpudev` too. The inline namespace keeps the two sets of symbols
// apart in a static link.
#define CPUDEV_BEGIN_NAMESPACE                                                                     \
  namespace cpudev {                                                                               \
  inline namespace v1 {
#define CPUDEV_END_NAMESPACE                                                                       \
  }                                                                                                \
  }
/// @endcond

/// @namespace cpudev
/// The C++ API. A call that fails throws cpudev::error, and any thread may make any `const` call
/// at any time.

CPUDEV_BEGIN_NAMESPACE

class build;
class device;
class kernel;
class platform;
class program;
template <class T> class buffer;

/// The version of the library in use, packed as #CPUDEV_VERSION is.
inline std::uint32_t version() noexcept { return cpudev_version(); }

CPUDEV_END_NAMESPACE

#endif
