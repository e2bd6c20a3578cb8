# A CMake toolchain for 64-bit Windows, with Debian's MinGW. It is copied to the top of a prefix, and
# takes libraries from that prefix alone.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)

# A player's machine lacks MinGW's own DLLs.
foreach(kind EXE MODULE SHARED)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT -static)
endforeach()

set(CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_SYSTEM_PREFIX_PATH ${CMAKE_CURRENT_LIST_DIR})
foreach(kind LIBRARY INCLUDE PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_CURRENT_LIST_DIR}/lib/pkgconfig)
unset(ENV{PKG_CONFIG_PATH})

set(KITH_GEN ${CMAKE_CURRENT_LIST_DIR}/libexec/kith/kith-gen CACHE FILEPATH
    "When cross-compiling: a kith-gen that was built for this machine")
