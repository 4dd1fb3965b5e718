# AArch64, with programs run under QEMU.
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(_compiler_triple aarch64-linux-gnu)
set(_library_triple aarch64-linux-gnu)
include("${CMAKE_CURRENT_LIST_DIR}/DebianCross.cmake")
set(CMAKE_CROSSCOMPILING_EMULATOR
    qemu-aarch64 -L /usr/aarch64-linux-gnu -E "LD_LIBRARY_PATH=${_libraries}")
