"""The benchmark's results, as a table and as a chart."""

import math
from html import escape
from statistics import geometric_mean
from typing import NamedTuple

# By workload and then by contestant, in milliseconds.
Times = dict[str, dict[str, float]]

COLUMNS = {"glsl": "GLSL", "cuda": "CUDA", "portable": "kernelc, portable", "kernelc": "kernelc",
           "library": "library"}
BARS = {"kernelc": "#1a7f37", "library": "#8c959f"}


class Cost(NamedTuple):
    """A fixed cost, in milliseconds."""

    label: str
    ours: float
    peer: str
    theirs: float | None


def join_rows(rows: list[list[str]]) -> str:
    rows = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def make_cost_table(costs: list[Cost]) -> str:
    rows = [["fixed cost", "kernelc, ms", "peer", "peer, ms", "kernelc over peer"]]
    for label, ours, peer, theirs in costs:
        compared = [peer, f"{theirs:.3g}", f"{ours / theirs:.2f}×"] if theirs else ["", "", ""]
        rows.append([label, f"{ours:.3g}", *compared])
    return join_rows(rows)


def make_table(times: Times) -> str:
    columns = [column for column in COLUMNS if any(column in row for row in times.values())]
    lines = [["kernel", *(f"{COLUMNS[column]}, ms" for column in columns), "speed-up over GLSL"]]
    speed_ups = {name: row["glsl"] / row["kernelc"] for name, row in times.items()}
    for name, row in times.items():
        cells = [f"{row[column]:.4g}" if column in row else "" for column in columns]
        lines.append([name, *cells, f"{speed_ups[name]:.2f}×"])
    others = [ratio for name, ratio in speed_ups.items() if not name.startswith("histogram")]
    for label, ratios in (("geometric mean", list(speed_ups.values())),
                          ("without the histograms", others)):
        if ratios:
            lines.append([label, *[""] * len(columns), f"{geometric_mean(ratios):.2f}×"])
    return join_rows(lines)


def make_import_table(times: Times) -> str:
    """What kernelc makes of the GLSL twins themselves."""
    lines = [["GLSL through kernelc", "portable, ms", "over glslang's time", "tuned, ms",
              "of our source's speed"]]
    shares = {name: row["kernelc"] / row["imported"] for name, row in times.items()}
    for name, row in times.items():
        portable = row["imported, portable"]
        lines.append([name, f"{portable:.4g}", f"{portable / row['glsl']:.2f}×",
                      f"{row['imported']:.4g}", f"{shares[name]:.2f}"])
    lines.append(["geometric mean", "", "", "", f"{geometric_mean(shares.values()):.2f}"])
    return join_rows(lines)


def make_chart(times: Times, device: str) -> str:
    """Bars on a logarithmic axis, which start from the GLSL twin."""
    origin, per_doubling, row_height, top = 190, 62, 38, 56
    bottom = top + row_height * len(times)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{bottom + 28}"'
        ' font-family="sans-serif" font-size="13" fill="#1b1f24">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="10" y="22" font-size="15">Speed-up over the same kernel in GLSL, {escape(device)}</text>',
    ]
    for position, (contestant, colour) in enumerate(BARS.items()):
        x = origin + 110 * position
        parts.append(f'<rect x="{x}" y="33" width="12" height="12" fill="{colour}"/>'
                     f'<text x="{x + 17}" y="44">{contestant}</text>')
    for doublings in range(8):
        x = origin + per_doubling * doublings
        parts.append(f'<path d="M{x} {top - 4}V{bottom}" stroke="#d8dee4"/>'
                     f'<text x="{x}" y="{bottom + 17}" text-anchor="middle">{2**doublings}×</text>')
    for index, (name, row) in enumerate(times.items()):
        y = top + row_height * index
        parts.append(f'<text x="10" y="{y + 19}">{name}</text>')
        for position, (contestant, colour) in enumerate(BARS.items()):
            if contestant not in row:
                continue
            ratio = row["glsl"] / row[contestant]
            length = per_doubling * math.log2(ratio)
            parts.append(
                f'<rect x="{origin + min(length, 0):.0f}" y="{y + 15 * position}"'
                f' width="{abs(length):.0f}" height="14" fill="{colour}"/>'
                f'<text x="{origin + max(length, 0) + 5:.0f}" y="{y + 15 * position + 12}">{ratio:.1f}×</text>')
    return "\n".join([*parts, "</svg>\n"])
