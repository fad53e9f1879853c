cmake_minimum_required(VERSION 3.26)
project(analogon LANGUAGES CXX)

if(MSVC)
  message(FATAL_ERROR "analogon needs GCC or Clang. On Windows, use --toolchain cmake/zig.cmake.")
endif()

option(ANALOGON_PYTHON "Build the Python extension" OFF)
option(ANALOGON_TESTS "Build the core's own tests" OFF)
option(ANALOGON_UNITY "Compile each folder as one unit: quicker from scratch, slower after an edit" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(Threads REQUIRED)

# What every file that includes our headers needs.
add_library(analogon_headers INTERFACE)
target_compile_features(analogon_headers INTERFACE cxx_std_20)
target_include_directories(analogon_headers INTERFACE cpp)
target_include_directories(analogon_headers SYSTEM INTERFACE
  cpp/third_party/eigen cpp/third_party/xsimd)

# A multiply and an add are fused only where the source says so, so that ties fall the same way on
# every processor.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno)

# Most of a file's compile time goes to the headers that it shares with its neighbours.
set(CMAKE_UNITY_BUILD ${ANALOGON_UNITY})
function(analogon_join_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/analogon/*.cpp)
file(GLOB loop_sources CONFIGURE_DEPENDS cpp/analogon/simd/*_loops.cpp)
list(FILTER core_sources EXCLUDE REGEX "/simd/[^/]*_loops\\.cpp$")

add_library(analogon_core STATIC ${core_sources})
analogon_join_by_folder(analogon_core)
add_library(analogon::core ALIAS analogon_core)
target_link_libraries(analogon_core PUBLIC analogon_headers Threads::Threads)

# The prior's weights are built in, as a list of little-endian 16-bit numbers.
set(weights_file ${CMAKE_CURRENT_SOURCE_DIR}/cpp/analogon/forecast/prior/weights.bin)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${weights_file})
file(READ ${weights_file} weights HEX)
string(REGEX REPLACE "(..)(..)" "0x\\2\\1,\n" weights "${weights}")
file(CONFIGURE OUTPUT generated/prior_weights.inc CONTENT "${weights}")
target_include_directories(analogon_core SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The hot loops are compiled once per instruction set. They stay out of link-time optimisation,
# which could inline wide instructions into code that every processor runs.
function(analogon_add_loops isa)
  add_library(analogon_${isa} OBJECT ${loop_sources})
  analogon_join_by_folder(analogon_${isa})
  target_link_libraries(analogon_${isa} PRIVATE analogon_headers)
  target_compile_definitions(analogon_${isa} PRIVATE ANALOGON_ISA=${isa})
  target_compile_options(analogon_${isa} PRIVATE ${ARGN})
  set_target_properties(analogon_${isa} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_sources(analogon_core PRIVATE $<TARGET_OBJECTS:analogon_${isa}>)
endfunction()

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" ANALOGON_X86)
analogon_add_loops(baseline)
if(ANALOGON_X86)
  analogon_add_loops(avx2 -mavx2 -mfma -mbmi2 -mpopcnt)
  analogon_add_loops(avx512 -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl -mfma -mbmi2 -mpopcnt)
  # GCC 12 warns about its own AVX-512 intrinsics.
  target_compile_options(analogon_avx512 PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized -Wno-maybe-uninitialized>)
endif()

if(ANALOGON_PYTHON)
  set(PYBIND11_FINDPYTHON ON)
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS OPT_SIZE ${binding_sources})
  analogon_join_by_folder(_core)
  target_link_libraries(_core PRIVATE analogon::core)
  install(TARGETS _core DESTINATION analogon)
endif()

if(ANALOGON_TESTS)
  enable_testing()
  file(GLOB test_sources CONFIGURE_DEPENDS tests/cpp/*.cpp)
  add_executable(core_tests ${test_sources})
  analogon_join_by_folder(core_tests)
  set_source_files_properties(tests/cpp/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(core_tests SYSTEM PRIVATE cpp/third_party/doctest)
  target_compile_definitions(core_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
  target_link_libraries(core_tests PRIVATE analogon::core)
  add_test(NAME core_tests COMMAND core_tests)

  # For benchmarks/loops.py.
  add_executable(time_loops EXCLUDE_FROM_ALL benchmarks/loops.cpp)
  set_target_properties(time_loops PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(time_loops PRIVATE analogon::core)
endif()
