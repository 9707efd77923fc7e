include(${CMAKE_CURRENT_LIST_DIR}/stallscopeTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/stallscopeAddPlugin.cmake)
get_filename_component(STALLSCOPE_PROGRAM ${CMAKE_CURRENT_LIST_DIR}/../../../bin/stallscope ABSOLUTE)

# stallscope_add_test(NAME PIPELINE file INPUT path TABLE name EXPECTED file)
#
# Runs the pipeline with this folder's plugins, and compares that table with a CSV file, whatever its line ends.
function(stallscope_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PIPELINE;INPUT;TABLE;EXPECTED" "")
  add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND sh -c [["$0" run "$1" "$2" --tables "$3" --plugin-path "$5" -o "$6" && diff -u --strip-trailing-cr "$4" "$6"]]
      ${STALLSCOPE_PROGRAM} ${arg_PIPELINE} ${arg_INPUT} ${arg_TABLE} ${arg_EXPECTED}
      ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/${name}.csv)
endfunction()
