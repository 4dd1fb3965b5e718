# The man page and the completions of each command that is built.
foreach(target IN ITEMS cpudev_cli cpudev_cc)
  if(TARGET ${target})
    get_target_property(name ${target} OUTPUT_NAME)
    install(FILES ${name}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${name}.bash
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${name})
    install(FILES ${name}.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _${name})
  endif()
endforeach()
