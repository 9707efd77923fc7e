#!/bin/bash
# Makes this folder's cubins and listings from the kernels beside it. It needs nvcc and nvdisasm, and for sm_70 the
# folder of CUDA 12's ptxas and nvdisasm as its argument.
set -euo pipefail
volta_tools=${1:?the folder of ptxas and nvdisasm of CUDA 12}
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# compile SOURCE ARCH [-G]: by way of PTX, so that the cubin names /src and no folder of this machine
compile() {
    local assembler=ptxas flag=${3:--lineinfo}
    nvcc -ptx "$flag" -arch="sm_${2/70/75}" -o "$work/kernel.ptx" "../$1.cu"
    sed -i -E "s|$(realpath ..)(/data/\.\.)?|/src|" "$work/kernel.ptx"
    if [[ $2 == 70 ]]; then
        assembler=$volta_tools/ptxas
        sed -i 's/^\.version .*/.version 8.8/; s/^\.target sm_75/.target sm_70/' "$work/kernel.ptx"
    fi
    "$assembler" "${flag/-G/-g}" -arch "sm_$2" -o "$work/kernel.cubin" "$work/kernel.ptx"
}

for arch in 70 86 90 120; do
    compile shapes "$arch"
    gzip -9n <"$work/kernel.cubin" >"shapes.sm_$arch.cubin.gz"
done
compile flaws 90
gzip -9n <"$work/kernel.cubin" >flaws.sm_90.cubin.gz

# Of the listing, one instruction of each form is kept.
for arch in 70 75 80 89 90a 100a 120a; do
    compile variety "$arch"
    disassembler=nvdisasm
    [[ $arch != 70 ]] || disassembler=$volta_tools/nvdisasm
    "$disassembler" -hex -c "$work/kernel.cubin" | awk '
        /;.*\/\* 0x/ { form = $0; gsub(/\/\*[^*]*\*\/|0x[0-9a-f]+|[RP][0-9]+|`.*|\.reuse| /, "", form)
                       first = $0; getline; if (!seen[form]++) print first "\n" $0 }' |
        tr -s ' ' | gzip -9n >"sm_${arch%a}.txt.gz"
done
