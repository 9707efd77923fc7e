help: The ncu reader, with no analysis
params:
  source: {type: path, flags: [-s]}
  source_root: {type: path}
  nvtx: {}
read:
  - {use: ncu, source: "${source}", source_root: "${source_root}", nvtx: "${nvtx}"}
