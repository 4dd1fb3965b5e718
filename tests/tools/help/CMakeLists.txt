foreach(target IN ITEMS cpudev_cli cpudev_cc)
  if(TARGET ${target} AND NOT CMAKE_CROSSCOMPILING)
    get_target_property(name ${target} OUTPUT_NAME)
    cpudev_register_test(help_${name} NOT_IN asan tsan
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/help.sh $<TARGET_FILE:${target}>)
  endif()
endforeach()
