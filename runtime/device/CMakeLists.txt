# The device functions that the toolkit's headers leave to the compiler, as LLVM bitcode. The
# compiler links in those that a program calls, and gives them the program's own architecture.
add_bitcode_library(device)
