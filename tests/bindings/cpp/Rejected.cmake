# Compiles SOURCE twice. As it stands it must compile. With WRONG defined, each line marked
# "rejected: TEXT" must be named in the diagnostics, and so must its text.
cmake_minimum_required(VERSION 3.25)

set(ENV{LC_ALL} C)
set(compile ${COMPILER} -std=c++17 -fsyntax-only "-I${HEADERS}" "${SOURCE}")
execute_process(COMMAND ${compile} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${compile} -DWRONG ERROR_VARIABLE diagnostics)
# Both compilers quote the source, marks included.
string(REGEX REPLACE "// rejected: [^\n]*" "" diagnostics "${diagnostics}")

file(READ "${SOURCE}" text)
string(REGEX REPLACE "[][;]" "" text "${text}")
string(REPLACE "\n" ";" lines "${text}")
set(number 0)
set(cases 0)
foreach(line IN LISTS lines)
  math(EXPR number "${number} + 1")
  if(line MATCHES "// rejected: (.*)")
    set(reason "${CMAKE_MATCH_1}")
    math(EXPR cases "${cases} + 1")
    if(NOT diagnostics MATCHES "rejected.cpp:${number}:" OR NOT diagnostics MATCHES "${reason}")
      message(FATAL_ERROR "${diagnostics}\nLine ${number} was not rejected with '${reason}'")
    endif()
  endif()
endforeach()
if(cases EQUAL 0)
  message(FATAL_ERROR "${SOURCE} marks no line")
endif()
