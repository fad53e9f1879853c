# Zig's archiver is a subcommand, which CMAKE_AR cannot name.
set(CMAKE_CXX_ARCHIVE_CREATE "\"${ZIG}\" ar qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_APPEND "\"${ZIG}\" ar qs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")

# Zig does not link macOS bundles. Python loads a shared library just as well.
set(CMAKE_SHARED_MODULE_CREATE_CXX_FLAGS -shared)
