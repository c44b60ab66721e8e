add_test(NAME python/package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR})
set_tests_properties(python/package PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
# An ordinary Python cannot load a library that needs the sanitizers' runtime.
set_tests_properties(python/package PROPERTIES DISABLED ${ASCSIM_SANITIZE})
