cmake_minimum_required(VERSION 3.18)
project(perfmemdb VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

option(PERFMEMDB_WERROR "Treat compiler warnings as errors" OFF)
set(PERFMEMDB_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(PERFMEMDB_FUZZ "Link tests/fuzz with libFuzzer, which needs clang" OFF)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
add_compile_options(-fno-plt)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 PERFMEMDB_VERSION="${PROJECT_VERSION}")
if(PERFMEMDB_WERROR)
  add_compile_options(-Werror)
endif()

# This comes before the sanitizers' options, since a Valgrind tool cannot have them.
option(PERFMEMDB_MODEL "Build the core model, a separate program that links Valgrind's GPL core" ON)
if(PERFMEMDB_MODEL)
  add_subdirectory(tools/model model)
endif()

if(PERFMEMDB_SANITIZE)
  add_compile_options(-fsanitize=${PERFMEMDB_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PERFMEMDB_SANITIZE})
  add_compile_definitions(SANITIZED)
endif()

if(PERFMEMDB_FUZZ)
  add_compile_definitions(SMALL_BUFFERS=1)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET glib-2.0 sqlite3 zlib libdeflate libzstd libxxhash jansson libelf libdw
                  babeltrace2)
pkg_get_variable(babeltrace_libdir babeltrace2 libdir)
find_library(IBERTY iberty REQUIRED)

include(tools/packaging/Embed.cmake)
embed_files(${CMAKE_BINARY_DIR}/embedded_files.c schema/*.sql queries/*.sql
            tools/perfmemdb/html/*.css tools/perfmemdb/html/*.html)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS convert/*.c)
# Debian has no Zydis for s390x.
string(COMPARE NOTEQUAL "${CMAKE_LIBRARY_ARCHITECTURE}" s390x-linux-gnu zydis_is_packaged)
option(PERFMEMDB_ZYDIS "Decode x86-64 code with Zydis, to name the types that it touches" ${zydis_is_packaged})
if(PERFMEMDB_ZYDIS)
  find_library(ZYDIS Zydis REQUIRED)
  add_compile_definitions(HAVE_ZYDIS)
else()
  set(ZYDIS "")
  list(FILTER library_sources EXCLUDE REGEX "/names/code/x86_64\\.c$")
endif()
add_library(convert STATIC ${library_sources} ${CMAKE_BINARY_DIR}/embedded_files.c)
target_include_directories(convert PUBLIC ${CMAKE_SOURCE_DIR})
set_source_files_properties(convert/base/ctf_graph.c PROPERTIES COMPILE_DEFINITIONS
                            BABELTRACE_PLUGINS="${babeltrace_libdir}/babeltrace2/plugins")
target_link_libraries(convert PUBLIC PkgConfig::LIBS ${IBERTY} ${ZYDIS} Threads::Threads ${CMAKE_DL_LIBS} m)

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS tools/perfmemdb/*.c)
add_executable(perfmemdb ${command_sources})
target_link_libraries(perfmemdb PRIVATE convert)

add_executable(bare_loop tools/bench/bare_loop.c)
target_link_libraries(bare_loop PRIVATE PkgConfig::LIBS)
add_executable(private_data tools/bench/private_data.c)

include(tools/packaging/Install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
