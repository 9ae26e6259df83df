# Run by `cpack`. New folders follow the umask, but a tarball is for every user.
execute_process(COMMAND chmod -R go+rX "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
