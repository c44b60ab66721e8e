file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
# The driver starts for every compilation, so it does not load the simulator for the sake of one file.
add_library(ascsim_compiler STATIC ${sources} ${PROJECT_SOURCE_DIR}/isa/decoding.cpp)
target_link_libraries(ascsim_compiler PUBLIC ascsim_common ascsim_witness Threads::Threads PRIVATE ICU::uc $<LINK_ONLY:Boost::filesystem>)
target_compile_definitions(ascsim_compiler PUBLIC ASCSIM_VERSION="${PROJECT_VERSION}")
# The compiler underneath takes the time. Of this code, only that which sees every character of the headers counts.
target_compile_options(ascsim_compiler PRIVATE -O1)
set_source_files_properties(tokens.cpp independence.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-semantic-interposition")
if(ASCSIM_SANITIZE)
  set_source_files_properties(linker.cpp PROPERTIES COMPILE_DEFINITIONS ASCSIM_SANITIZE)
endif()

include(${PROJECT_SOURCE_DIR}/tools/toolkit/layout.cmake)
list(JOIN ASCSIM_VENDOR_LIBRARIES " " vendor_libraries)
set_source_files_properties(compile_options.cpp PROPERTIES COMPILE_DEFINITIONS ASCSIM_VENDOR_LIBRARIES="${vendor_libraries}")

add_executable(ascsim-cc main.cpp)
add_executable(ascsim::cc ALIAS ascsim-cc)
target_link_libraries(ascsim-cc PRIVATE ascsim_compiler)

# The driver finds its files from its own place, so the build folder is laid out like an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/ascsim ${PROJECT_BINARY_DIR}/share/ascsim)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/isa/include ${PROJECT_BINARY_DIR}/include/ascsim/device SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sim/include ${PROJECT_BINARY_DIR}/include/ascsim/host SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_BINARY_DIR}/share/ascsim/kernels SYMBOLIC)
