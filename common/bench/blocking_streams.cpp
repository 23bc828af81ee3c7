/// @file
/// Keeps work on an answer's own streams between the timer's events.
///
/// The events are on the default stream, which takes turns with every stream but one made with
/// cudaStreamNonBlocking. Work on such a stream could begin before the start and end after the stop. An
/// answer is linked to no runtime of its own, so it finds these two before NVIDIA's. They drop the flag.
#include <cuda_runtime_api.h>

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return cudaStreamCreate(stream);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned /*flags*/, int /*priority*/) {
  return cudaStreamCreate(stream);
}
