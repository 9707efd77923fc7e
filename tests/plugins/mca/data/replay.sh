#!/bin/sh
# Stands in for llvm-mca while assembly is fuzzed: prints what LLVM 22 said of three instructions.
cat "$(dirname "$0")/saved.json"
