#[[
cpudev_add_kernels(<name> [LINKED] [SOURCES] <file>...
                   [TARGETS <target>...] [COMPILE_OPTIONS <option>...]
                   [COMPILE_DEFINITIONS <definition>...] [INCLUDE_DIRECTORIES <directory>...]
                   [LIBRARIES <library>...] [OUTPUT_DIRECTORY <directory>] [DESTINATION <directory>]
                   [HEADER <file>])

Builds C, C++ or OpenCL C (.cl) once for each target: by default x86-64 and its three higher levels,
or aarch64, or on any other architecture native_cpu. TARGETS of other architectures are left out.

Without LINKED, the CMake target <name> builds the files <name>.<target>.so in OUTPUT_DIRECTORY, by
default the current binary directory, and DESTINATION installs them. Its property CPUDEV_STEM is
the stem for cpudev_program_load_variants().

With LINKED, <name> is a static library that defines <name>_variants, the list for
cpudev_program_load_linked().

For OpenCL C, HEADER writes typed launchers to that file, relative to the current binary directory.
Whatever links a LINKED <name> can include it.
#]]

include_guard(GLOBAL)
cmake_policy(VERSION 3.20...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/CpudevKernelsOpenCL.cmake")

# Asks the compiler: CMAKE_SYSTEM_PROCESSOR does not follow options such as -m32.
function(_cpudev_architecture language out)
  include(CheckSourceCompiles)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  set(names x86-64 aarch64)
  set(macros x86_64 aarch64)
  set(${out} native_cpu PARENT_SCOPE)
  foreach(name macro IN ZIP_LISTS names macros)
    check_source_compiles(${language} "
      #if !defined(__${macro}__) || !defined(__LP64__)
      #error
      #endif
      int main(void) { return 0; }" CPUDEV_COMPILES_FOR_${macro})
    if(CPUDEV_COMPILES_FOR_${macro})
      set(${out} ${name} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# The options that hold the compiler to exactly `target`. They follow the user's own flags.
function(_cpudev_target_options target out)
  string(REPLACE "+" ";" features "${target}")
  list(POP_FRONT features base)
  set(options "")
  if(base MATCHES "^x86-64")
    # A later -march overrides an earlier one, but not an option such as -mavx2. Turning off one
    # feature also turns off those that need it.
    set(off gfni sse4a tbm)
    if(base STREQUAL "x86-64")
      list(APPEND off sse3 popcnt cx16 sahf)
    endif()
    if(base MATCHES "^x86-64(-v2)?$")
      list(APPEND off avx bmi bmi2 lzcnt movbe)
    elseif(base STREQUAL "x86-64-v3")
      list(APPEND off avx512f fma4)
    else()
      list(APPEND off fma4)
    endif()
    list(TRANSFORM off PREPEND -mno-)
    set(options -march=${base} ${off})
    foreach(feature IN LISTS features)
      string(REGEX REPLACE "^amx_" "amx-" feature ${feature})
      string(REGEX REPLACE "^(sse4|avx10)_" "\\1." feature ${feature})
      string(REGEX REPLACE "^(bmi|sha|pclmul)(1|_ni|qdq)$" "\\1" feature ${feature})
      string(REPLACE "lahf_lm" sahf feature ${feature})
      string(REPLACE "rdrand" rdrnd feature ${feature})
      string(REPLACE "_" "" feature ${feature})
      list(APPEND options -m${feature})
    endforeach()
  elseif(base STREQUAL "aarch64")
    set(kernel_names crc32 atomics asimdrdm asimdhp asimdfhm asimddp lrcpc paca svebitperm)
    set(compiler_names crc lse rdma fp16 fp16fml dotprod rcpc pauth sve2-bitperm)
    foreach(from to IN ZIP_LISTS kernel_names compiler_names)
      list(TRANSFORM features REPLACE "^${from}$" ${to})
    endforeach()
    if(target MATCHES "\\+sve_bits([0-9]+)")
      list(APPEND options -msve-vector-bits=${CMAKE_MATCH_1})
      list(TRANSFORM features REPLACE "^sve_bits.*" sve)
    endif()
    list(TRANSFORM features PREPEND +)
    string(CONCAT architecture armv8-a ${features})
    list(APPEND options -march=${architecture})
  endif()
  set(${out} ${options} PARENT_SCOPE)
endfunction()

# Those of `wanted` that are for `architecture`, or its defaults if there is none.
function(_cpudev_choose_targets architecture wanted out)
  set(targets "")
  foreach(target IN LISTS wanted)
    string(TOLOWER "${target}" target)
    string(REGEX REPLACE "^(x86[-_]64|amd64)" x86-64 target "${target}")
    string(REGEX REPLACE "^x86-64_?v" x86-64-v target "${target}")
    string(REGEX REPLACE "^arm64" aarch64 target "${target}")
    if(NOT target MATCHES "^((x86-64(-v[234])?|aarch64)(\\+[a-z0-9_.-]+)*|native_cpu)$")
      message(FATAL_ERROR "cpudev_add_kernels: \"${target}\" is not a target such as x86-64-v3")
    endif()
    if(target MATCHES "^${architecture}")
      list(APPEND targets ${target})
    elseif(target STREQUAL "native_cpu")
      list(APPEND targets ${architecture})
    endif()
  endforeach()
  if(NOT targets)
    set(targets ${architecture})
    if(architecture STREQUAL "x86-64")
      list(APPEND targets x86-64-v2 x86-64-v3 x86-64-v4)
    endif()
  endif()
  list(REMOVE_DUPLICATES targets)
  set(${out} ${targets} PARENT_SCOPE)
endfunction()

# Merges the objects of `variant` into one whose only global symbol is its table. Otherwise the
# linker would keep one copy of each inline function, which may be the one built for AVX-512.
function(_cpudev_seal variant out)
  set(sealed "${CMAKE_CURRENT_BINARY_DIR}/${variant}$<$<BOOL:$<CONFIG>>:.$<CONFIG>>.o")
  separate_arguments(flags UNIX_COMMAND "${CMAKE_${language}_FLAGS}")
  list(FILTER flags INCLUDE REGEX "^(-m32|-m64|-mx32|--target=.*|-fuse-ld=.*)$")
  if(CMAKE_${language}_COMPILER_TARGET AND CMAKE_${language}_COMPILER_ID MATCHES "Clang")
    list(APPEND flags --target=${CMAKE_${language}_COMPILER_TARGET})
  endif()
  separate_arguments(compiler_arguments UNIX_COMMAND "${CMAKE_${language}_COMPILER_ARG1}")
  add_custom_command(OUTPUT "${sealed}"
    COMMAND "${CMAKE_${language}_COMPILER}" ${compiler_arguments} ${flags} -r -nostdlib
            $<TARGET_OBJECTS:${variant}> -o "${sealed}.merged"
    COMMAND "${CMAKE_COMMAND}" -DOBJCOPY=${CMAKE_OBJCOPY} -DREADELF=${CMAKE_READELF}
            -DLIBRARY=${symbol} -DSYMBOL=${variant} -DINPUT=${sealed}.merged -DOUTPUT=${sealed}
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CpudevKernelsSeal.cmake"
    DEPENDS ${variant} $<TARGET_OBJECTS:${variant}>
    COMMENT "Sealing the kernels of ${variant}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(${out} "${sealed}" PARENT_SCOPE)
endfunction()

# Turns off what Clang does for a whole program, which cannot reach into a sealed variant.
function(_cpudev_keep_clang_local variant)
  # AddressSanitizer would register all of the program's globals again in each variant.
  set(options -fno-sanitize-address-globals-dead-stripping)
  # These need link-time optimisation.
  list(APPEND options -fno-sanitize=cfi -fno-whole-program-vtables)
  # Sealing renumbers the symbols that this table lists.
  list(APPEND options -fno-addrsig)
  # Sealing finds the counters of --coverage by their sections.
  list(APPEND options -fdata-sections -funique-section-names)
  if(architecture STREQUAL "aarch64")
    list(APPEND options -mno-global-merge)
  endif()
  list(JOIN options " " options)
  set(quiet "--start-no-unused-arguments ${options} --end-no-unused-arguments")
  foreach(each IN ITEMS C CXX)
    if(CMAKE_${each}_COMPILER_ID STREQUAL "Clang"
       AND CMAKE_${each}_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
      target_compile_options(${variant} PRIVATE "$<$<COMPILE_LANGUAGE:${each}>:SHELL:${quiet}>")
    endif()
  endforeach()
endfunction()

# The loader finds variants by their paths, so no setting of the project's may move or rename one.
function(_cpudev_place variant directory name)
  set_target_properties(${variant} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} SUFFIX .so LIBRARY_OUTPUT_DIRECTORY "${directory}")
  string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" configurations)
  foreach(each ${configurations})
    set_target_properties(${variant} PROPERTIES
      ${each}_POSTFIX "" LIBRARY_OUTPUT_DIRECTORY_${each} "${directory}")
  endforeach()
endfunction()

# What sealed variants call in place of Clang's llvm_gcov_init(). It is built as the program is, so
# any CPU that runs the program can clear their counters. Without --coverage nothing calls it.
function(_cpudev_gcov_source out)
  set(${out} [[

typedef void (*gcov_hook)(void);
#define GCOV_OPTIONAL(name) __asm__(name) __attribute__((weak, visibility("hidden")))
extern char gcov_begin[] GCOV_OPTIONAL("__start_@symbol@_gcov_counters");
extern char gcov_end[] GCOV_OPTIONAL("__stop_@symbol@_gcov_counters");
void gcov_register(gcov_hook write, gcov_hook reset) GCOV_OPTIONAL("llvm_gcov_init");
void gcov_init(gcov_hook write, gcov_hook reset) __asm__("@symbol@_gcov_init");

static void gcov_reset(void) { __builtin_memset(gcov_begin, 0, (size_t)(gcov_end - gcov_begin)); }

void gcov_init(gcov_hook write, gcov_hook reset) {
  (void)reset;
  gcov_register(write, gcov_reset);
}
]] PARENT_SCOPE)
endfunction()

function(_cpudev_add_variant_list name variants objects)
  set(text "/* Generated by cpudev_add_kernels. */\n#include <cpudev/program.h>\n\n")
  foreach(variant IN LISTS variants)
    string(APPEND text "extern const cpudev_library ${variant};\n")
  endforeach()
  list(TRANSFORM variants PREPEND "&" OUTPUT_VARIABLE addresses)
  list(JOIN addresses ", " addresses)
  string(APPEND text "\nCPUDEV_DECLARE_VARIANTS(${symbol});\n"
         "const cpudev_library *const ${symbol}_variants[] = {${addresses}, NULL};\n")
  if(CMAKE_${language}_COMPILER_ID MATCHES "Clang")
    _cpudev_gcov_source(gcov)
    string(APPEND text "${gcov}")
  endif()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}_variants.c")
  file(CONFIGURE OUTPUT "${source}" CONTENT "${text}" @ONLY)
  set_source_files_properties("${source}" PROPERTIES LANGUAGE ${language})
  add_library(${name} STATIC "${source}" ${objects})
  target_include_directories(${name} PRIVATE "${headers}")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  # Another shared library in the process may have a list of the same name.
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
endfunction()

function(cpudev_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LINKED" "OUTPUT_DIRECTORY;DESTINATION;HEADER"
    "SOURCES;TARGETS;COMPILE_OPTIONS;COMPILE_DEFINITIONS;INCLUDE_DIRECTORIES;LIBRARIES")
  set(sources ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
  if(NOT sources)
    message(FATAL_ERROR "cpudev_add_kernels: ${name} has no sources")
  endif()
  if(arg_LINKED AND (arg_OUTPUT_DIRECTORY OR arg_DESTINATION))
    message(FATAL_ERROR "cpudev_add_kernels: LINKED kernels have no files to place or install")
  endif()
  set(language C)
  if(NOT CMAKE_C_COMPILER_LOADED OR sources MATCHES "\\.(cpp|cc|cxx|C)(;|$)")
    set(language CXX)
  endif()
  get_filename_component(directory "${arg_OUTPUT_DIRECTORY}" ABSOLUTE
                         BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  string(MAKE_C_IDENTIFIER "${name}" symbol)
  set(headers "$<TARGET_PROPERTY:cpudev::cpudev,INTERFACE_INCLUDE_DIRECTORIES>")

  _cpudev_architecture(${language} architecture)
  _cpudev_choose_targets(${architecture} "${arg_TARGETS}" targets)
  if(sources MATCHES "\\.[cC][lL](;|$)")
    _cpudev_add_opencl_kernels()
    return()
  elseif(arg_HEADER)
    message(FATAL_ERROR "cpudev_add_kernels: HEADER is only for OpenCL C, and ${name} has none")
  endif()
  set(variants "")
  set(objects "")
  foreach(target IN LISTS targets)
    string(MAKE_C_IDENTIFIER "${name}_${target}" variant)
    list(APPEND variants ${variant})
    if(arg_LINKED)
      add_library(${variant} OBJECT ${sources})
      target_compile_definitions(${variant} PRIVATE CPUDEV_LIBRARY_SYMBOL=${variant})
      # Link-time optimisation would carry the code past the seal, and so would unique symbols.
      target_compile_options(${variant} PRIVATE
        -fno-lto $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)
      set_target_properties(${variant} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
      _cpudev_keep_clang_local(${variant})
      _cpudev_seal(${variant} object)
      list(APPEND objects "${object}")
    else()
      add_library(${variant} MODULE ${sources})
      _cpudev_place(${variant} "${directory}" ${name}.${target})
      if(arg_DESTINATION)
        install(TARGETS ${variant} LIBRARY DESTINATION "${arg_DESTINATION}")
      endif()
    endif()

    _cpudev_target_options(${target} options)
    # GCC's -O2, which distributions use, leaves most loops scalar.
    target_compile_options(${variant} PRIVATE
      $<$<NOT:$<CONFIG:Debug,MinSizeRel>>:-O3> ${options} ${arg_COMPILE_OPTIONS})
    if(NOT arg_LINKED)
      target_link_options(${variant} PRIVATE ${options})
    endif()
    if(target MATCHES "\\+.*")
      target_compile_definitions(${variant} PRIVATE CPUDEV_BUILD_FEATURES="${CMAKE_MATCH_0}")
    endif()
    target_compile_definitions(${variant} PRIVATE ${arg_COMPILE_DEFINITIONS})
    target_include_directories(${variant} PRIVATE "${headers}" ${arg_INCLUDE_DIRECTORIES})
    target_link_libraries(${variant} PRIVATE ${arg_LIBRARIES} m)
    set_target_properties(${variant} PROPERTIES
      POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden
      VISIBILITY_INLINES_HIDDEN ON)
  endforeach()

  if(arg_LINKED)
    list(APPEND arg_LIBRARIES m)
    _cpudev_add_variant_list(${name} "${variants}" "${objects}")
  else()
    add_custom_target(${name} ALL)
    add_dependencies(${name} ${variants})
    set_target_properties(${name} PROPERTIES CPUDEV_STEM "${directory}/${name}")
  endif()
  set_target_properties(${name} PROPERTIES CPUDEV_TARGETS "${targets}" CPUDEV_VARIANTS "${variants}")
endfunction()
