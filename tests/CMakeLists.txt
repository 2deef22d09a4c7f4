# Debian's python3-pytest is installed for the system's interpreter, whichever comes first in PATH.
find_program(PERFMEMDB_PYTHON python3 HINTS /usr/bin)
pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT PERFMEMDB_PYTHON OR NOT CMOCKA_FOUND)
  message(WARNING "The tests need Python 3 and cmocka, and are left out: run tools/setup test")
  return()
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(unit_${name} ${source})
  target_link_libraries(unit_${name} PRIVATE convert PkgConfig::CMOCKA)
  add_test(NAME unit_${name} COMMAND unit_${name})
endforeach()

if(NOT PERFMEMDB_SANITIZE)
  add_test(NAME bulk_table_past_1_gib COMMAND unit_bulk_table 1100)
endif()

add_subdirectory(fuzz)

set(environment PERFMEMDB=$<TARGET_FILE:perfmemdb> PERFMEMDB_TEST_CACHE=${CMAKE_BINARY_DIR}/test-cache)
if(PERFMEMDB_SANITIZE)
  # GLib's own allocator hides from the sanitizers.
  list(APPEND environment G_SLICE=always-malloc)
endif()

# The arguments after the name go to pytest, up to any further keyword of add_test.
# Each test leaves its results in results/, where tools/test finds the cases that were skipped.
function(add_pytest name)
  add_test(NAME ${name}
    COMMAND ${PERFMEMDB_PYTHON} -m pytest -q --junitxml=${CMAKE_CURRENT_BINARY_DIR}/results/${name}.xml
            --basetemp=${CMAKE_CURRENT_BINARY_DIR}/${name}.tmp ${ARGN}
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${environment}")
endfunction()

file(GLOB test_files CONFIGURE_DEPENDS */test_*.py)

# The quick tier has a test for each folder, which only `ctest -C quick` runs. pytest fails if it selects no case, so
# a folder cannot drop out of the tier unnoticed.
list(TRANSFORM test_files REPLACE "/[^/]+$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  get_filename_component(stage ${folder} NAME)
  add_pytest(quick_${stage} -m "not slow" ${folder} CONFIGURATIONS quick)
endforeach()

if(PERFMEMDB_SANITIZE MATCHES thread)
  list(FILTER test_files INCLUDE REGEX "/test_(threads|batch)\\.py$")
elseif(PERFMEMDB_SANITIZE)
  # Their minutes go to other programs or to repetition; other tests run the same code of ours.
  list(FILTER test_files EXCLUDE REGEX "/test_(fleet|fleet_upgrade|readers|benchmark|check_noise|install|real_counts)\\.py$")
  list(FILTER test_files EXCLUDE REGEX "/test_(model|model_gallery|demo|causes_of_programs|causes_by_another_model|check_programs)\\.py$")
  list(FILTER test_files EXCLUDE REGEX "/test_(dashboard|load_scripts|fleet_causes|html_causes|flat_views|ci_docs)\\.py$")
  # A sanitizer cannot start under a limit on address space, nor on another release's libraries.
  list(FILTER test_files EXCLUDE REGEX "/test_(out_of_memory|newer_elfutils)\\.py$")
endif()
# A file's name is its test's name, so no two folders may hold the same one.
foreach(file IN LISTS test_files)
  get_filename_component(name ${file} NAME_WE)
  add_pytest(${name} ${file})
endforeach()
# The longest goes first, so that the others fill the remaining cores.
if(TEST test_fleet)
  set_tests_properties(test_fleet PROPERTIES COST 1000 TIMEOUT 1500)
endif()
