find_program(NODE NAMES node nodejs REQUIRED)
find_program(NPM npm REQUIRED)

# page_workspace(FOLDER NPM_FLAG): a copy of page/ in the build tree with its npm packages, so that npm writes nothing
# in the checkout. FOLDER/copied is up to date when both are.
function(page_workspace folder npm_flag)
  set(page ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${page}/src/*)
  set(settings ${page}/bundle.js ${page}/eslint.config.js ${page}/tsconfig.json)
  set(manifests ${page}/package.json ${page}/package-lock.json)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/installed DEPENDS ${manifests} WORKING_DIRECTORY ${folder}
    COMMENT "Installing the page's npm packages"
    COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
    COMMAND ${NPM} ci ${npm_flag} --ignore-scripts --no-audit --no-fund --no-update-notifier --prefer-offline
            --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch installed VERBATIM)
  add_custom_command(OUTPUT ${folder}/copied DEPENDS ${folder}/installed ${sources} ${settings}
    WORKING_DIRECTORY ${folder} COMMENT "Copying the page's sources"
    COMMAND ${CMAKE_COMMAND} -E rm -rf src
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${page}/src src
    COMMAND ${CMAKE_COMMAND} -E copy ${settings} .
    COMMAND ${CMAKE_COMMAND} -E touch copied VERBATIM)
endfunction()

set(workspace ${CMAKE_CURRENT_BINARY_DIR}/page)
page_workspace(${workspace} --omit=dev)
add_custom_command(OUTPUT ${workspace}/page.cpp DEPENDS ${workspace}/copied WORKING_DIRECTORY ${workspace}
  COMMENT "Bundling the page" COMMAND ${NODE} bundle.js page.cpp VERBATIM)

bundled_plugin(html reporters SOURCES plugin.cpp contents.cpp details.cpp packing.cpp slice.cpp ${workspace}/page.cpp
  LIBRARIES report_shared)
