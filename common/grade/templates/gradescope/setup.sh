#!/usr/bin/env bash
# Gradescope runs this once, as root and with a network, to make the image in which it grades.
set -euo pipefail
source=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")

# Submissions run as `nobody`, who must be able to use the course, but not to read the seed.
umask 022
chmod 600 "$source/grading.json"

# This installs what the image lacks, and builds the course. One compiler at a time fits in 768 MB.
CMAKE_BUILD_PARALLEL_LEVEL=1 "$source/course/warpschool" doctor
