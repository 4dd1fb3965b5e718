list(TRANSFORM CPUDEV_MODULES REPLACE " " "" OUTPUT_VARIABLE modules)
pkg_check_modules(CPUDEV_DEPS REQUIRED IMPORTED_TARGET ${modules})

file(GLOB sources CONFIGURE_DEPENDS runtime/*/*.cpp target/*.cpp os/*.cpp support/*.cpp)

# Tests of the parsers and fuzzers link these objects to feed them inputs that no API call can.
add_library(cpudev_objects OBJECT ${sources})
target_include_directories(cpudev_objects PUBLIC . runtime ${PROJECT_SOURCE_DIR}/include)
# Only their headers are used.
pkg_check_modules(CPUDEV_TBB REQUIRED ${CPUDEV_TBB_MODULE}>=2021.5)
pkg_check_modules(CPUDEV_XXHASH REQUIRED libxxhash>=0.8)
target_include_directories(cpudev_objects SYSTEM
  PRIVATE ${CPUDEV_TBB_INCLUDE_DIRS} ${CPUDEV_XXHASH_INCLUDE_DIRS})
target_compile_options(cpudev_objects PRIVATE -Wconversion -Wno-sign-conversion)
target_compile_definitions(cpudev_objects
  PRIVATE CPUDEV_BINDIR_FROM_LIBDIR="${CPUDEV_BINDIR_FROM_LIBDIR}")
target_link_libraries(cpudev_objects
  PUBLIC PkgConfig::CPUDEV_DEPS Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(cpudev_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

option(CPUDEV_UNITY_BUILD "Compile each folder of the library as one file, which is quicker" OFF)
if(CPUDEV_UNITY_BUILD)
  set_target_properties(cpudev_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    string(REGEX REPLACE ".*/([^/]+)/[^/]+$" "\\1" folder "${source}")
    # Clang's analyzer follows the sources that a file includes only if it is named like this.
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP UnifiedSource_${folder})
  endforeach()
endif()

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
  set_source_files_properties(runtime/scheduler/onetbb.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()
