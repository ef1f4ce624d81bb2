# CPack reads this once for each kind of package. Install.cmake.in needs to know which is being made.
set(CPACK_CUSTOM_INSTALL_VARIABLES "GCTAIL_PACKAGE=${CPACK_GENERATOR}")
