# Copies the object INPUT to OUTPUT with every symbol but SYMBOL made local. Run at build time.
cmake_minimum_required(VERSION 3.20)

# Sanitizers and coverage tools add initialisers too, with priorities of 101 or below.
execute_process(COMMAND "${READELF}" --wide --section-headers "${INPUT}"
                OUTPUT_VARIABLE sections COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " \\.(init|fini)_array[.0-9]*" arrays "${sections}")
foreach(array IN LISTS arrays)
  if(NOT array MATCHES "\\.([0-9]+)$" OR CMAKE_MATCH_1 GREATER 101)
    message(FATAL_ERROR
      "${SYMBOL} has static initialisers, which would run at start-up on every CPU, also one that "
      "lacks their instructions. Move such variables into functions and drop <iostream>, or build "
      "the kernels as files, without LINKED.")
  endif()
endforeach()

# Clang's --coverage registers a function that clears the counters after a fork, and builds it for
# the variant's target. LIBRARY registers one of its own instead, and finds the counters by the name
# of their section.
string(REGEX MATCHALL "\\.l?bss\\.__llvm_gcov_ctr[.0-9]*" counters "${sections}")
if(counters)
  list(REMOVE_DUPLICATES counters)
  list(TRANSFORM counters REPLACE ".+" "--rename-section=\\0=${LIBRARY}_gcov_counters")
  set(coverage ${counters} --redefine-sym=llvm_gcov_init=${LIBRARY}_gcov_init)
endif()

# Without their groups, the sections of inline functions are never merged with another variant's.
execute_process(COMMAND "${OBJCOPY}" --remove-section=.group --keep-global-symbol=${SYMBOL}
                        ${coverage} "${INPUT}" "${OUTPUT}"
                COMMAND_ERROR_IS_FATAL ANY)
