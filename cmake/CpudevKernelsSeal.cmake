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

# Without their groups, the sections of inline functions are never merged with another variant's.
execute_process(COMMAND "${OBJCOPY}" --remove-section=.group --keep-global-symbol=${SYMBOL}
                        "${INPUT}" "${OUTPUT}"
                COMMAND_ERROR_IS_FATAL ANY)
