# What ./dev fuzz runs. `copy` lists files, and folders whose content, to copy from the checkout into FOLDER.
# Each case replaces one of `files`, which is then FILE in the command.
pipeline:
  copy: configs/pipelines
  files: [nvidia.yaml, mca.yaml, gpgpusim.yaml]
  command: [check, FILE]
ncu-report:
  copy: tests/plugins/nvidia/ncu/data
  files: [constructed.ncu-rep]
  command: [analyze, FILE]
ncu-text:
  copy: tests/plugins/nvidia/ncu/data
  files: [raw.csv, details.csv, gui.csv, plain.txt, source.csv]
  command: [analyze, FILE]
rules:
  copy: examples/nvidia
  files: [rules.yaml]
  command: [analyze, FOLDER/transpose.after.csv, --explain, --rules, FILE]
