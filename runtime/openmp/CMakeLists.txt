# The calls that Clang makes for OpenMP, written on GCC's libgomp, as LLVM bitcode. The compiler
# links those that a source needs into its object.
add_bitcode_library(openmp)
