/// @file
/// Older releases of clangd and clang-tidy include this header, which CUDA 12 dropped. An empty one will do.
#pragma once
