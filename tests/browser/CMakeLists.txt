# The page's tests and its lint share a workspace, which has the development packages too.
set(workspace ${CMAKE_CURRENT_BINARY_DIR}/page)
page_workspace(${workspace} --include=dev)

file(GLOB tests CONFIGURE_DEPENDS *.ts)
add_custom_command(OUTPUT ${workspace}/out/all.js DEPENDS ${workspace}/copied ${tests} WORKING_DIRECTORY ${workspace}
  COMMENT "Bundling the browser tests"
  COMMAND ${CMAKE_COMMAND} -E rm -rf tests
  COMMAND ${CMAKE_COMMAND} -E make_directory tests
  COMMAND ${CMAKE_COMMAND} -E copy ${tests} tests
  COMMAND node_modules/.bin/esbuild tests/all.ts tests/bench.ts --outdir=out --bundle --platform=node --format=esm
          --packages=external --sourcemap --log-level=warning VERBATIM)
add_custom_target(browser_test ALL DEPENDS ${workspace}/out/all.js)

add_custom_target(page-lint WORKING_DIRECTORY ${workspace}
  COMMAND node_modules/.bin/prettier --check --log-level=warn src/**/*.ts tests *.js
  COMMAND node_modules/.bin/tsc
  COMMAND node_modules/.bin/eslint --max-warnings=0 src tests bundle.js VERBATIM)
add_dependencies(page-lint browser_test)

set(browsers chromium)
if(NOT CMAKE_BUILD_TYPE STREQUAL Sanitize) # a second browser gives the sanitizers nothing new
  list(APPEND browsers firefox-esr)
endif()
foreach(browser IN LISTS browsers)
  add_test(NAME browser-${browser} COMMAND ${NODE} --enable-source-maps ${workspace}/out/all.js)
  set(environment STALLSCOPE_BROWSER=${browser} STALLSCOPE=$<TARGET_FILE:stallscope> STALLSCOPE_SOURCE=${PROJECT_SOURCE_DIR}
                  STALLSCOPE_CORPUS=${STALLSCOPE_CORPUS})
  set_tests_properties(browser-${browser} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT "${environment}")
endforeach()
