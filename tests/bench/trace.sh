#!/bin/bash
# A gzipped PyTorch trace of 50 MB, or of 1 GB with SCALE=20, against zcat. It is a real trace, repeated.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"
original=$CORPUS/traces/kineto/mi300x_ddp_rank0.json.gz
needs "$original"

python3 - "$original" $((3 * SCALE)) <<'END' | gzip >"$WORK/trace.json.gz"
import gzip, re, sys
text = gzip.open(sys.argv[1], "rt").read()
first = text.index("[", text.index('"traceEvents"')) + 1
last = text.rindex("]")
pieces = re.split(r'("ts": |"correlation": |ProfilerStep#)(\d+)', text[first:last])
shifts = {'"ts": ': 100_000, '"correlation": ': 10_000_000, "ProfilerStep#": 3}
numbers = [(int(number), shifts[key]) for key, number in zip(pieces[1::3], pieces[2::3])]
sys.stdout.write(text[:first])
for copy in range(int(sys.argv[2])):
    pieces[2::3] = [str(number + copy * shift) for number, shift in numbers]
    sys.stdout.write("," * (copy > 0) + "".join(pieces))
sys.stdout.write(text[last:])
END
size=$(zcat "$WORK/trace.json.gz" | wc -c)

measure zcat "$WORK/trace.json.gz"
unpacking=$CPU
measure "$STALLSCOPE" analyze "$WORK/trace.json.gz"

figure "unpacked size, MB" "$size / 1e6"
figure "CPU time, over that of zcat" "$CPU / $unpacking" max 2.5
figure "peak memory, over the unpacked size" "$PEAK / $size" max $((SCALE < 20 ? 2 : 1))
