foreach(topic allocation placement transfer rect)
  cpudev_add_test(memory_${topic} SOURCES ${topic}.c)
endforeach()
