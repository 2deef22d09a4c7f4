# Makes the man page from docs/commands.md, so that the two cannot differ.
#   cmake -DLOWDOWN=PROGRAM -DSOURCE=commands.md -DOUTPUT=perfmemdb.1 -DVERSION=X -P manual.cmake
file(READ ${SOURCE} text)
string(REGEX REPLACE "^# Commands" "# DESCRIPTION" text "${text}")
string(REGEX REPLACE "\n## Exit status" "\n# EXIT STATUS" text "${text}")
# A terminal is too narrow for tables of sentences, so each row becomes a term and its definition.
string(REGEX REPLACE "\n\\|[^\n]+\n\\|[-|]+" "" text "${text}")
string(REGEX REPLACE "\n\\| ([^|\n]+) \\| ([^\n]+) \\|" "\n\\1\n: \\2\n" text "${text}")
string(REGEX REPLACE "\\[([^]\n]+)\\]\\([^)]+\\)" "\\1" text "${text}")
file(WRITE ${OUTPUT}.md
  "# NAME\n\nperfmemdb - convert perf.data and Arm SPE traces to a SQLite database of memory accesses\n\n"
  "# SYNOPSIS\n\n**perfmemdb** *COMMAND* [*ARGUMENT*...]\n\n${text}\n"
  "# SEE ALSO\n\n**perf-c2c**(1), **perf-mem**(1), **sqlite3**(1), and the rest of the manual in "
  "/usr/share/doc/perfmemdb/docs.\n")
execute_process(
  COMMAND ${LOWDOWN} -s -Tman --out-no-smarty -M title=PERFMEMDB -M section=1 -M "source=perfmemdb ${VERSION}"
          -o ${OUTPUT} ${OUTPUT}.md
  RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "lowdown failed: ${failed}")
endif()
