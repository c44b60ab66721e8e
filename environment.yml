# For users without Debian or root: see docs/installing.md.
name: ascsim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx
  - clangxx >=16 # compiles device code
  - compiler-rt
  - binutils
  - cmake
  - ninja
  - pkg-config
  - systemc-dev
  - libhwy
  - fmt
  - nlohmann_json
  - cli11
  - cereal
  - xxhash
  - libboost-devel
  - icu
  - tsl_robin_map
  - elfutils
  - liblzma-devel
  - zlib
  - catch2
variables:
  ASCSIM_CONDA: "1" # the build then takes its libraries from here, and installs no Debian package
