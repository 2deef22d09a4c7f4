# What `cmake --install` and `cpack` ship.
include(GNUInstallDirs)

install(TARGETS perfmemdb)

# perfmemdb finds the core model by its own place, so the installed tree can be moved.
set(model_folder ${CMAKE_INSTALL_LIBEXECDIR}/perfmemdb)
file(RELATIVE_PATH model_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/perfmemdb)
set_source_files_properties(tools/perfmemdb/record/model.c PROPERTIES COMPILE_DEFINITIONS
                            INSTALLED_MODEL_FOLDER="${model_from_program}")
if(TARGET model)
  add_dependencies(perfmemdb model)
  install(TARGETS model_tool model_launcher model_preload DESTINATION ${model_folder})
  install(FILES tools/model/NOTICE DESTINATION ${model_folder})
endif()

install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES tools/packaging/completion.bash
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME perfmemdb)

# The fleet job finds its queries as it does in the checkout.
set(shared ${CMAKE_INSTALL_DATADIR}/perfmemdb)
install(FILES tools/fleet_job.py DESTINATION ${shared}/tools)
install(DIRECTORY tools/fleet DESTINATION ${shared}/tools PATTERN __pycache__ EXCLUDE)
install(DIRECTORY queries/fleet DESTINATION ${shared}/queries)

find_program(LOWDOWN lowdown)
if(LOWDOWN)
  set(page ${CMAKE_BINARY_DIR}/perfmemdb.1)
  add_custom_command(OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -DLOWDOWN=${LOWDOWN} -DSOURCE=${CMAKE_SOURCE_DIR}/docs/commands.md -DOUTPUT=${page}
            -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_LIST_DIR}/manual.cmake
    DEPENDS docs/commands.md ${CMAKE_CURRENT_LIST_DIR}/manual.cmake)
  add_custom_target(manual ALL DEPENDS ${page})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
else()
  message(WARNING "The man page needs lowdown, and is left out")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The perfmemdb maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "convert perf.data and Arm SPE traces to a SQLite database")
set(CPACK_PACKAGE_DESCRIPTION
    "Decodes sampled memory accesses and counters, and reports cache levels, snoops\nand false sharing through SQL views.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "linux-perf, sqlite3")
include(CPack)
