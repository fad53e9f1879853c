# A toolchain file for the Clang that comes with the Python package ziglang, which holds the system
# headers and libraries of every target. It builds for Windows on any system, Windows included.
#
# ZIG_TARGET is x86_64-windows-gnu by default, or aarch64-macos.13.3. Python_EXECUTABLE, or else the
# `python` on the path, must have ziglang.
set(ZIG_TARGET x86_64-windows-gnu CACHE STRING "The system to compile for")
if(NOT ZIG)
  set(zig_python python)
  if(Python_EXECUTABLE)
    set(zig_python "${Python_EXECUTABLE}")
  endif()
  execute_process(
    COMMAND "${zig_python}" -c "import ziglang; print(ziglang.__path__[0])"
    OUTPUT_VARIABLE zig_folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  find_program(ZIG zig PATHS "${zig_folder}" NO_DEFAULT_PATH REQUIRED)
endif()
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)

if(ZIG_TARGET MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
elseif(NOT CMAKE_HOST_WIN32)
  set(CMAKE_SYSTEM_NAME Windows)
endif()

set(CMAKE_CXX_COMPILER "${ZIG}" c++ -target ${ZIG_TARGET})
set(CMAKE_CXX_FLAGS_INIT -g0)
set(CMAKE_USER_MAKE_RULES_OVERRIDE "${CMAKE_CURRENT_LIST_DIR}/zig_rules.cmake")
