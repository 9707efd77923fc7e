# Code inlined from a file that matches one of these shell patterns is charged to the line that calls it.
# "*" also matches "/". Windows paths are compared with "/" between their parts.

# The CUDA toolkit, wherever it is installed
- "*/targets/*-linux/include/*"
- "/usr/local/cuda*/*"
- "/opt/cuda*/*"
- "*/NVIDIA GPU Computing Toolkit/*"
- "*/hpc_sdk/*/include*/*"
- "*/site-packages/nvidia/*"
- "*/dist-packages/nvidia/*"
- "*/cuda/[0-9]*/include/*"
- "*/cuda-[0-9]*/include/*"
- "*/include/crt/*"
- "*/include/cccl/*"
- "*/include/cuda/std/*"
- "*/include/cuda/__*"
- "*/include/cooperative_groups*"
- "*/include/sm_[0-9][0-9]_*.h*"
- "*/include/cuda_[fb][pf][0-9]*.h*"
- "*/include/cuda_pipeline*.h"
- "*/include/device_*functions.h*"
- "*/include/vector_functions.hpp"

# The C++ library
- "/usr/include/*"
- "*/include/c++/*"
- "*/MSVC/*/include/*"
