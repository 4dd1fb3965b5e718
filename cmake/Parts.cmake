# The optional parts. An option is ON, OFF, or AUTO: on if all that the part needs is there.
include_guard(GLOBAL)

# cpudev_part(<option> <part> [<default>])
#
# Declares the option. Inside another project, the default is the library alone.
function(cpudev_part option part)
  set(default OFF)
  if(ARGN)
    set(default ${ARGN})
  elseif(PROJECT_IS_TOP_LEVEL)
    set(default AUTO)
  endif()
  set(${option} ${default} CACHE STRING "Build ${part}: ON, OFF or AUTO")
  set_property(GLOBAL PROPERTY cpudev_part_${option} "${part}")
endfunction()

# cpudev_part_lacks(<option> [<dependency>...])
#
# If a dependency is named, fails where the part was asked for, and otherwise turns the option off
# in the caller's scope, with a line that says why.
function(cpudev_part_lacks option)
  if(NOT ARGN)
    return()
  endif()
  list(JOIN ARGN ", " missing)
  get_property(part GLOBAL PROPERTY cpudev_part_${option})
  string(TOUPPER "${${option}}" choice)
  if(NOT choice STREQUAL "AUTO")
    message(FATAL_ERROR "${option} asks for ${part}, but this is missing: ${missing}")
  endif()
  message(STATUS "Leaving out ${part}, since this is missing: ${missing}")
  set(${option} OFF PARENT_SCOPE)
endfunction()

# cpudev_part_needs(<option> [<dependency> <variable>]...)
#
# Does the same for each dependency whose variable is false.
function(cpudev_part_needs option)
  set(missing "")
  while(ARGN)
    list(POP_FRONT ARGN dependency found)
    if(NOT ${found})
      list(APPEND missing "${dependency}")
    endif()
  endwhile()
  cpudev_part_lacks(${option} ${missing})
  return(PROPAGATE ${option})
endfunction()
