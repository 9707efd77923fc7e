help: Explain NVIDIA kernels from Nsight Compute reports and exports
params:
  input:
    help: Nsight Compute report or text export
    type: path
    flags: [-i, --report-path]
    positional: true
    repeat: true
  source:
    help: source page (ncu --page source --csv) that goes with a text export
    type: path
    flags: [-s, --source]
  source_root:
    help: folder in which to look for source files that the report does not hold
    type: path
    repeat: true
  nvtx:
    help: keep the launches inside an NVTX range of this name
    repeat: true
  id:
    help: keep the launch with this ID in Nsight Compute
    type: integer
    flags: [-id, --id]
read:
  - {use: ncu, path: "${input}", source: "${source}", source_root: "${source_root}", nvtx: "${nvtx}", id: "${id}"}
analyze: []
plain_output: {use: svg, suffix: .svg}
