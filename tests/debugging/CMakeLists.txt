foreach(suite dumps gdb manual)
  add_test(NAME debugging/${suite} COMMAND ${PROJECT_SOURCE_DIR}/tests/python/run ${PROJECT_BINARY_DIR}
           ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py)
  set_tests_properties(debugging/${suite} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
                       ENVIRONMENT ASCSIM_SANITIZE=${ASCSIM_SANITIZE})
endforeach()
