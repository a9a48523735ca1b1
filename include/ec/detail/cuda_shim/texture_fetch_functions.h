// Empty. Clang 19 includes this header when ecbundle parses a .cu file, and CUDA 13 has dropped it.
