# The instruction sets that `stallscope mca` tells apart, so that -mtriple need not be given.
#
#   triple   for llvm-mca; `mach_o_triple` takes its place for assembly made on macOS
#   cpus     patterns of the CPU names that belong to it
#   tokens   patterns of its mnemonics and registers; the entry that matches the most words of a file wins
#   machine  what `uname -m` prints where it is native. There the default CPU is this machine's, and elsewhere `cpu`
#   args     further arguments for llvm-mca
#   cflags   further flags for clang, when it compiles for this target on another; CPU stands for the CPU's name
x86-64:
  triple: x86_64-pc-linux-gnu
  mach_o_triple: x86_64-apple-macos
  machine: x86_64
  cpu: skylake
  tokens: ["%[xyz]mm*", "%[re][a-ds][xip]", "%r[0-9]*", "%[a-d][lx]"]
x86-64 in Intel's syntax:
  triple: x86_64-pc-linux-gnu
  mach_o_triple: x86_64-apple-macos
  machine: x86_64
  cpu: skylake
  tokens: ["[xyz]mm[0-9]*", "[re][a-ds][xip]", ptr]
  args: [-x86-asm-syntax=intel]
AArch64:
  triple: aarch64-linux-gnu
  mach_o_triple: arm64-apple-macos
  machine: aarch64
  cpu: neoverse-n1
  cpus: [cortex-*, neoverse-*, apple-*, ampere*, a64fx, cyclone, exynos-*, falkor, kryo, thunderx*, tsv110, oryon-*]
  tokens: ["[xwdqs][0-9]", "[xwdqs][0-9][0-9]", "[vz][0-9]*.*", "[xw]zr", "b.??", "ld[rp]", "st[rp]"]
RISC-V:
  triple: riscv64-linux-gnu
  machine: riscv64
  cpu: sifive-u74
  cpus: [sifive-*, rocket*, spacemit-*, syntacore-*, xiangshan-*, veyron-*, tt-ascalon*, andes-*]
  tokens: ["[at][0-7]", "f[ats][0-9]*", zero, ra, "add[iw]*", "[sl]w", "f*.[sd]", "v*.v*", "vset*"]
amdgcn:
  triple: amdgcn-amd-amdhsa
  cpu: gfx90a
  cpus: [gfx*]
  cflags: [-nogpulib, -mcpu=CPU]
  tokens: ["[vs]_*", "ds_*", "global_*", "buffer_*", "flat_*", "v[0-9]", "v[0-9][0-9]", "s[0-9]", "s[0-9][0-9]"]
