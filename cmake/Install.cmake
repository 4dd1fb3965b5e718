install(TARGETS cpudev EXPORT cpudevTargets)
install(DIRECTORY include/cpudev TYPE INCLUDE)
