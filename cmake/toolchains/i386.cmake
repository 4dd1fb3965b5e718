# 32-bit x86. An x86-64 machine runs the programs itself, given libc6-i386 and lib32stdc++6.
set(CMAKE_SYSTEM_PROCESSOR i686)
set(_compiler_triple i686-linux-gnu)
set(_library_triple i386-linux-gnu)
include("${CMAKE_CURRENT_LIST_DIR}/DebianCross.cmake")
set(CMAKE_CROSSCOMPILING_EMULATOR env "LD_LIBRARY_PATH=${_libraries}")
