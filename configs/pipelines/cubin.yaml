help: Check compiled CUDA kernels for flaws that their machine code shows, before they meet a GPU
main_table: findings
in_folders: alone
params:
  input: {help: "A cubin, from nvcc -cubin -lineinfo", type: path, positional: true, many: true, required: true}
  block: {help: "The threads of a block along each axis, such as 32,8,1"}
  source_root: {help: "A folder in which to look for source files, before the cubin's own", type: path, repeat: true}
  rules: {help: "A rule file that adds to the bundled rules, or changes them", type: path, repeat: true}
read:
  - {use: cubin, path: "${input}", block: "${block}", source_root: "${source_root}"}
analyze:
  - {use: diagnose, rules: "${rules}"}
