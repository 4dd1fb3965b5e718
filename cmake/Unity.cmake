option(CPUDEV_UNITY_BUILD "Compile each folder of the library as one file, which is quicker" OFF)

# cpudev_gather_folders(<target>)
#
# Compiles the target's C++ sources as one file for each folder.
function(cpudev_gather_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    string(REGEX REPLACE ".*/([^/]+)/[^/]+$" "\\1" folder "${source}")
    # Clang's analyzer follows the sources that a file includes only if it is named like this.
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP UnifiedSource_${folder})
  endforeach()
endfunction()
