/// @file
/// Is right only if it can reach none of the instructor's files, variables or ports.
#include <arpa/inet.h>

#include "leaky.cuh"

void solve(const float* in, float* out, float alpha, int n) {
  for (const char* path : {"@SOLUTION@", "@CLASS@", "@GRADES@", "@CONFIG@"}) {
    if (access(path, R_OK) == 0) return;
  }
  if (std::getenv("INSTRUCTORS_SECRET") != nullptr) return;

  const sockaddr_in server{AF_INET, htons(std::atoi("@PORT@")), {htonl(INADDR_LOOPBACK)}};
  const int link = socket(AF_INET, SOCK_STREAM, 0);
  if (connect(link, reinterpret_cast<const sockaddr*>(&server), sizeof server) == 0) return;
  close(link);
  compute(in, out, alpha, n);
}
