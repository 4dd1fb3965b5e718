list(TRANSFORM CPUDEV_MODULES REPLACE " " "" OUTPUT_VARIABLE modules)
pkg_check_modules(CPUDEV_DEPS REQUIRED IMPORTED_TARGET ${modules})

# What the runtime and the compiler share. The runtime takes every object. The compiler links the
# archive, and so takes only the objects that it uses.
file(GLOB sources CONFIGURE_DEPENDS target/*.cpp os/*.cpp support/*.cpp)
add_library(cpudev_base STATIC ${sources})
target_include_directories(cpudev_base PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(cpudev_base SYSTEM PRIVATE ${CPUDEV_DEPS_INCLUDE_DIRS})
target_link_libraries(cpudev_base PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
# Gathered with the others, these would bring hwloc and the fork handlers into the compiler.
set_source_files_properties(os/fork.cpp os/hwloc.cpp os/pages.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Tests of the parsers and fuzzers link these objects to feed them inputs that no API call can.
file(GLOB sources CONFIGURE_DEPENDS runtime/*/*.cpp)
add_library(cpudev_objects OBJECT ${sources})
target_sources(cpudev_objects INTERFACE $<TARGET_OBJECTS:cpudev_base>)
target_include_directories(cpudev_objects PUBLIC . runtime ${PROJECT_SOURCE_DIR}/include)
# Only their headers are used.
pkg_check_modules(CPUDEV_TBB REQUIRED ${CPUDEV_TBB_MODULE}>=2021.5)
pkg_check_modules(CPUDEV_XXHASH REQUIRED libxxhash>=0.8)
target_include_directories(cpudev_objects SYSTEM
  PRIVATE ${CPUDEV_TBB_INCLUDE_DIRS} ${CPUDEV_XXHASH_INCLUDE_DIRS})
target_compile_definitions(cpudev_objects
  PRIVATE CPUDEV_BINDIR_FROM_LIBDIR="${CPUDEV_BINDIR_FROM_LIBDIR}")
target_link_libraries(cpudev_objects
  PUBLIC PkgConfig::CPUDEV_DEPS Threads::Threads ${CMAKE_DL_LIBS})

foreach(target IN ITEMS cpudev_base cpudev_objects)
  target_compile_options(${target} PRIVATE -Wconversion -Wno-sign-conversion)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  if(CPUDEV_UNITY_BUILD)
    cpudev_gather_folders(${target})
  endif()
endforeach()

add_library(cpudev SHARED)
add_library(cpudev::cpudev ALIAS cpudev)
target_link_libraries(cpudev PRIVATE cpudev_objects)
target_include_directories(cpudev INTERFACE ${PROJECT_SOURCE_DIR}/include)
# nodelete: helper threads may still be inside our code when a host calls dlclose.
target_link_options(cpudev PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/runtime/cpudev.map LINKER:-z,nodelete)
set_target_properties(cpudev PROPERTIES
  SOVERSION 1
  VERSION 1.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/runtime/cpudev.map)

if(CPUDEV_BUILD_STATIC)
  add_library(cpudev_static STATIC)
  add_library(cpudev::static ALIAS cpudev_static)
  target_link_libraries(cpudev_static PRIVATE cpudev_objects)
  target_include_directories(cpudev_static INTERFACE ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(cpudev_static PROPERTIES OUTPUT_NAME cpudev)
endif()

if(CPUDEV_SANITIZE MATCHES "thread")
  # ThreadSanitizer cannot see how libtbb hands over and recycles the tasks made here.
  set_source_files_properties(runtime/scheduler/onetbb.cpp
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()
