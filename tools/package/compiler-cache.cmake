# Compiles through ccache where it is installed, so that a fresh clone or another branch rebuilds only what differs.
find_program(ASCSIM_CCACHE ccache)
if(ASCSIM_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Paths become relative, so clones in different folders share results. The sloppiness admits precompiled headers.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1 CCACHE_INODECACHE=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${ASCSIM_CCACHE})
  # __FILE__ still names a file from the project's root.
  file(RELATIVE_PATH sources_from_build ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/.)
  cmake_path(APPEND sources_from_build "")
  add_compile_options(-fmacro-prefix-map=${sources_from_build}= $<$<CXX_COMPILER_ID:Clang>:-Xclang=-fno-pch-timestamp>)

  # ccache cannot preprocess device code, and in depend mode it need not. It is told of the project's compiler, and knows
  # a clang by its headers. It passes on the next word, which names a language that it does not know.
  set(ASCSIM_KERNEL_DRIVER env CCACHE_COMPILERCHECK=content CCACHE_EXTRAFILES=${CMAKE_CXX_COMPILER}
      ${CMAKE_CXX_COMPILER_LAUNCHER} $<TARGET_FILE:ascsim::cc> --ccache-skip)
endif()
