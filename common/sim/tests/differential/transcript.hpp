/// @file
/// What the transcripts of runtime calls are written with.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

/// Prints a call with what it returns, and clears the error for the next.
#define SHOW(...) (KEEP(__VA_ARGS__), cudaGetLastError())

/// As SHOW, but leaves the error in place.
#define KEEP(...) std::printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

/// Prints a launch with the error that it leaves.
#define LAUNCH(...) (__VA_ARGS__, std::printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError())))

/// Prints a number.
#define VALUE(...) std::printf("%s is %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

/// Gives a scene a process of its own, since a kernel's fault spoils the whole process.
inline void play(const char* name, void (*scene)()) {
  std::printf("\n== %s\n", name);
  if (fork() == 0) {
    scene();
    _exit(0);
  }
  int status = 0;
  wait(&status);
  if (status != 0) std::printf("The process ended with status %d.\n", status);
}

/// Plays a scene under its function's name.
#define PLAY(scene) play(#scene, scene)
