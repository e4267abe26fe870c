"""The benchmark's results, as a table and as a chart."""

from html import escape
from statistics import geometric_mean
from typing import NamedTuple

# By workload and then by contestant, in milliseconds.
Times = dict[str, dict[str, float]]

LIBRARIES = ("cuBLAS", "CUB", "PyTorch")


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


def find_library(row: dict[str, float]) -> str | None:
    timed = [(row[name], name) for name in LIBRARIES if name in row]
    return min(timed)[1] if timed else None


def get_shares(times: Times) -> dict[str, float]:
    """The time of a copy, or else of the best library, over kernelc's."""
    yardsticks = {name: "copy" if "copy" in row else find_library(row) for name, row in times.items()}
    return {name: times[name][yardstick] / times[name]["kernelc"]
            for name, yardstick in yardsticks.items() if yardstick}


def show(row: dict[str, float], contestant: str | None) -> str:
    return f"{row[contestant]:.4g}" if contestant and contestant in row else ""


def make_share_table(times: Times) -> str:
    lines = [["kernel", "portable, ms", "kernelc, ms", "best library", "its ms", "a copy, ms", "share",
              "first launch, ms"]]
    shares = get_shares(times)
    for name, row in times.items():
        library = find_library(row)
        lines.append([name, show(row, "portable"), show(row, "kernelc"), library or "", show(row, library),
                      show(row, "copy"), f"{shares[name]:.2f}" if name in shares else "",
                      f"{row['first launch']:.0f}"])
    for label, by_copy in (("of the best library", False), ("of a copy", True)):
        if chosen := [share for name, share in shares.items() if ("copy" in times[name]) == by_copy]:
            lines.append([f"geometric mean, {label}", *[""] * 5, f"{geometric_mean(chosen):.2f}", ""])
    return join_rows(lines)


def make_twin_table(times: Times) -> str:
    lines = [["twin", "glslang, ms", "nvcc, ms", "GLSL through kernelc, ms", "of our source's speed"]]
    for name, row in times.items():
        if "GLSL" in row:
            lines.append([name, show(row, "GLSL"), show(row, "CUDA"), show(row, "imported"),
                          f"{row['kernelc'] / row['imported']:.2f}"])
    return f"\n{join_rows(lines)}" if len(lines) > 1 else ""


def make_chart(times: Times, device: str) -> str:
    """A bar for each kernel's share."""
    origin, per_share, row_height, top, longest = 130, 400, 22, 44, 1.3
    shares = get_shares(times)
    bottom = top + row_height * len(shares)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{bottom + 28}"'
        ' font-family="sans-serif" font-size="13" fill="#1b1f24">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="10" y="22" font-size="15">Share of the best library\'s speed (green)'
        f" or a copy's (blue), {escape(device)}</text>",
    ]
    for quarters in range(6):
        x = origin + per_share * quarters // 4
        parts.append(f'<path d="M{x} {top - 4}V{bottom}" stroke="#d8dee4"/>'
                     f'<text x="{x}" y="{bottom + 17}" text-anchor="middle">{quarters / 4}</text>')
    for index, (name, share) in enumerate(shares.items()):
        y = top + row_height * index
        length = per_share * min(share, longest)
        colour = "#0969da" if "copy" in times[name] else "#1a7f37"
        parts.append(f'<text x="10" y="{y + 12}">{name}</text>'
                     f'<rect x="{origin}" y="{y}" width="{length:.0f}" height="15" fill="{colour}"/>'
                     f'<text x="{origin + length + 5:.0f}" y="{y + 12}">{share:.2f}</text>')
    return "\n".join([*parts, "</svg>\n"])
