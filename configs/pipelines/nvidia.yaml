help: Explain NVIDIA kernels from Nsight Compute reports and exports
params:
  input:
    help: Nsight Compute report or text export, or a folder of unit dumps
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
  rules:
    help: rule file that adds to the bundled rules, or changes them
    type: path
    repeat: true
  explain:
    help: show the arithmetic behind each speedup
    type: bool
  sass:
    help: list the machine code with nvdisasm (an HTML report does so unasked)
    type: bool
  device:
    help: a device's name (a100) or its .yaml or .ini file, in place of the one in the report
    type: path
    flags: [-c, --device, --memoryconfig]
  max_children:
    help: most stall reasons, pipes or instruction classes in the stall tree (5)
    type: integer
  max_share:
    help: the stall tree drops the smallest while those shown exceed this share; 1 drops none (0.99)
    type: number
read:
  - {use: [ncu, unit-dump], path: "${input}", source: "${source}", source_root: "${source_root}", nvtx: "${nvtx}", id: "${id}"}
analyze:
  - {use: nvidia-topdown, device: "${device}", max_children: "${max_children}", max_share: "${max_share}"}
  - {use: nvidia-quantities, sass: "${sass}"}
  - {use: diagnose, rules: "${rules}", explain: "${explain}"}
plain_output: {use: image, suffix: .svg}
