#!/usr/bin/env python3
"""inference.py PROGRAM REPORT...: what the machine code alone implies, against what the same reports measured.

Each distinct kernel counts once. With -v, the kernels that differ are listed.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

Row = dict[str, Any]
Pairs = list[tuple[Row, Row]]

PIPELINE = 'params: {input: {type: path, positional: true}}\nread: [{use: ncu, path: "${input}"}]\n'
MEASURED = {"global": "memory_l2_theoretical_sectors_global", "shared": "memory_l1_wavefronts_shared"}
TOLERANCE = 1.15
WASTEFUL = 1.25


def kernels(program: str, reports: list[str]) -> Iterator[tuple[str, Pairs]]:
    """Each instruction's row of `code` with its row of `sass`, for the first launch of each kernel."""
    seen = set()
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as pipeline:
        print(PIPELINE, file=pipeline, flush=True)
        for report in reports:
            command = [program, "run", pipeline.name, report, "--format", "json", "--tables", "launches,code,sass"]
            tables = json.loads(subprocess.run(command, capture_output=True, check=False).stdout or '{"tables": {}}')[
                "tables"
            ]
            code = defaultdict(list)
            for row in tables.get("code", []):
                code[row["code"]].append(row)
            measured = {(row["launch"], row["address"]): row for row in tables.get("sass", [])}
            for launch in tables.get("launches", []):
                rows = code[launch.get("code")]
                pairs = [(row, measured.get((launch["launch"], row["address"]), {})) for row in rows]
                identity = (launch["block"], *(row["text"] for row in rows))
                if identity not in seen and pairs and pairs[0][1].get("inst_executed"):
                    seen.add(identity)
                    yield f"{report} --launch {launch['launch']}", pairs


def is_near(inferred: float, measured: float) -> bool:
    return measured / TOLERANCE <= inferred <= measured * TOLERANCE


def judge_accesses(pairs: Pairs, metric: str, space: str, counts: Counter[str]) -> str:
    """Compares the transactions made for each one needed: by instruction, and over the kernel."""
    own = [(code, sass) for code, sass in pairs if code["space"] == space and sass.get(metric + "_ideal")]
    known = [(code, sass) for code, sass in own if code["needed_each"]]
    counts[f"{space}: accesses"] += len(own)
    counts[f"{space}: accesses with an inference"] += len(known)
    if not known:
        return ""
    factors = [
        (code["transactions_each"] / code["needed_each"], sass[metric], sass[metric + "_ideal"]) for code, sass in known
    ]
    counts[f"{space}: accesses within 15%"] += sum(is_near(factor, made / needed) for factor, made, needed in factors)
    all_needed = sum(needed for _, _, needed in factors)
    inferred = sum(factor * needed for factor, _, needed in factors) / all_needed
    measured = sum(made for _, made, _ in factors) / all_needed
    counts[f"{space}: kernels"] += 1
    counts[f"{space}: kernels within 15%"] += is_near(inferred, measured)
    counts[f"{space}: kernels measured wasteful {measured > WASTEFUL}, inferred {inferred > WASTEFUL}"] += 1
    return "" if is_near(inferred, measured) else f" {space} {inferred:.2f} for {measured:.2f}"


def judge_runs(pairs: Pairs, counts: Counter[str]) -> str:
    """Compares the instructions that a warp executes, and the share of them that falls on the same places."""
    warps = pairs[0][1]["inst_executed"]
    inferred = sum(code["runs"] for code, _ in pairs)
    measured = sum(sass.get("inst_executed") or 0 for _, sass in pairs) / warps
    overlap = sum(
        min(code["runs"] / inferred, (sass.get("inst_executed") or 0) / warps / measured) for code, sass in pairs
    )
    is_open = sum(code["runs"] for code, _ in pairs if code["open_loops"]) > 0.1 * inferred
    kind = "runs, some trips guessed" if is_open else "runs, all trips known"
    agrees = overlap > 0.8 if is_open else is_near(inferred, measured)
    counts[f"{kind}: kernels"] += 1
    counts[f"{kind}: kernels {'with 80% in the right places' if is_open else 'within 15%'}"] += agrees
    return "" if agrees else f" {kind} {inferred:.0f} for {measured:.0f}, overlap {overlap:.2f}"


def main() -> None:
    program, *reports = [argument for argument in sys.argv[1:] if argument != "-v"]
    counts: Counter[str] = Counter()
    for name, pairs in kernels(program, reports):
        misses = [judge_accesses(pairs, metric, space, counts) for space, metric in MEASURED.items()]
        misses.append(judge_runs(pairs, counts))
        if any(misses) and "-v" in sys.argv:
            print(name + "".join(misses))
    for label, count in sorted(counts.items()):
        print(f"{count:7} {label}")


if __name__ == "__main__":
    main()
