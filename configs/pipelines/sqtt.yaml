help: Explain an AMD thread trace (rocprofv3 --att), instruction by instruction
params:
  trace:
    help: a run's folder, a ui_output folder, a raw .att stream or a stats CSV
    type: path
    positional: true
    repeat: true
  isa:
    help: the listing for a raw stream; code.json, a code object, llvm-objdump's output, assembly, or a table of addresses
    type: path
    repeat: true
  raw: {help: decode a run's .att files even where rocprofv3's decoding of them is there, type: bool}
  load_address: {help: "where the code was loaded, if the stream does not say"}
  entry: {help: "the kernel at which waves start, in a listing of several"}
  objdump: {help: the llvm-objdump that disassembles code objects; by default the newest that knows the chip}
  source_root: {help: folder in which to look for source files that the trace does not hold, type: path, repeat: true}
  keep:
    help: also report this table, which has a row for each event of the trace
    choices: [records, retirements, wave_events]
    repeat: true
  rules: {help: "a rule file that adds to the bundled rules, or changes them", type: path, repeat: true}
  explain: {help: show the arithmetic behind each speedup, type: bool}

read:
  - use: sqtt
    path: "${trace}"
    isa: "${isa}"
    raw: "${raw}"
    load_address: "${load_address}"
    entry: "${entry}"
    objdump: "${objdump}"

analyze:
  - {use: sqtt-stitch}
  - {use: sqtt-totals}
  - {use: sqtt-waits}
  - {use: sqtt-explain}
  - {use: diagnose, rules: "${rules}", explain: "${explain}", source_root: "${source_root}"}

keep: "${keep}"
main_table: instructions
