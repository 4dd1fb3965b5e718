find_program(DOXYGEN_EXECUTABLE doxygen)
cpudev_part_needs(CPUDEV_BUILD_DOCS Doxygen DOXYGEN_EXECUTABLE)
if(NOT CPUDEV_BUILD_DOCS)
  return()
endif()

set(output_folder ${CMAKE_CURRENT_BINARY_DIR})
configure_file(Doxyfile.in Doxyfile @ONLY)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS *.md *.dox *.svg *.awk *.css ../include/*.h*
                                           ../examples/*.[ch])

add_custom_command(OUTPUT html/index.html
  COMMAND ${DOXYGEN_EXECUTABLE} ${output_folder}/Doxyfile
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${inputs} ../README.md ../CHANGELOG.md ${CMAKE_CURRENT_SOURCE_DIR}/Doxyfile ${output_folder}/Doxyfile
  COMMENT "Building the HTML manual" VERBATIM)
add_custom_target(cpudev_manual ALL DEPENDS html/index.html)
install(DIRECTORY ${output_folder}/html TYPE DOC)
