# What the toolchain files share: Debian's cross compiler. CPUDEV_SYSROOT is a folder into which the
# packages of our dependencies are unpacked; the C and C++ libraries come with the compiler.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${_compiler_triple}-gcc)
set(CMAKE_CXX_COMPILER ${_compiler_triple}-g++)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CPUDEV_SYSROOT)

set(CMAKE_FIND_ROOT_PATH "${CPUDEV_SYSROOT}" /usr/${_compiler_triple})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)

set(_libraries "${CPUDEV_SYSROOT}/usr/lib/${_library_triple}")
set(ENV{PKG_CONFIG_LIBDIR} "${_libraries}/pkgconfig")
foreach(_language C CXX)
  set(CMAKE_${_language}_STANDARD_INCLUDE_DIRECTORIES
      "${CPUDEV_SYSROOT}/usr/include" "${CPUDEV_SYSROOT}/usr/include/${_library_triple}")
endforeach()
set(CMAKE_EXE_LINKER_FLAGS_INIT "\"-Wl,-rpath-link,${_libraries}\"")
