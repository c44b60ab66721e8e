# Builds the same device files for a board, as lib/board/lib<kernel>.so. Untried: we have neither bisheng nor a board.
set(ASCSIM_BOARD_ARCH dav-c220 CACHE STRING "The board's architecture: dav-c220 (A2/A3) or dav-c310 (950)")
find_program(ASCSIM_BISHENG_PROGRAM bisheng HINTS ENV ASCEND_HOME_PATH PATH_SUFFIXES bin compiler/ccec_compiler/bin)
find_path(ASCSIM_BOARD_PTO_INCLUDE pto/pto-inst.hpp HINTS ENV PTO_LIB_PATH ENV ASCEND_HOME_PATH PATH_SUFFIXES include
          NO_DEFAULT_PATH)
if(NOT ASCSIM_BISHENG_PROGRAM OR NOT ASCSIM_BOARD_PTO_INCLUDE)
  message(FATAL_ERROR "ASCSIM_BISHENG needs CANN's bisheng and the vendor's PTO headers. Set ASCEND_HOME_PATH, and "
                      "PTO_LIB_PATH if the headers lie elsewhere.")
endif()

if(ASCSIM_BOARD_ARCH STREQUAL "dav-c310")
  set(generation REGISTER_BASE)
else()
  set(generation MEMORY_BASE)
endif()

function(ascsim_board_kernel kernel architecture)
  set(library ${PROJECT_BINARY_DIR}/lib/board/lib${kernel}.so)
  file(GLOB headers ${kernel}/*.hpp)
  add_custom_command(
    OUTPUT ${library}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/lib/board
    COMMAND ${ASCSIM_BISHENG_PROGRAM} -O2 -std=c++17 -fPIC -shared --cce-fatobj-link -xcce
            --cce-aicore-arch=${architecture} -D${generation} -I${ASCSIM_BOARD_PTO_INCLUDE}
            -mllvm -cce-aicore-stack-size=0x8000 -mllvm -cce-aicore-function-stack-size=0x8000
            ${CMAKE_CURRENT_SOURCE_DIR}/${kernel}/${kernel}_kernel.cpp -o ${library}
    DEPENDS ${kernel}/${kernel}_kernel.cpp ${headers}
    VERBATIM)
  add_custom_target(board_${kernel} ALL DEPENDS ${library})
endfunction()

ascsim_board_kernel(fa ${ASCSIM_BOARD_ARCH})
ascsim_board_kernel(probes ${ASCSIM_BOARD_ARCH})
ascsim_board_kernel(matmul ${ASCSIM_BOARD_ARCH}-cube)
