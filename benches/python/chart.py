"""Draws the table of the `check` benchmark, on standard input, as an SVG bar chart."""

import sys
from html import escape

LEFT, UNIT, ROW, TOP = 300, 130, 24, 44

cells = [[cell.strip() for cell in line.strip("|\n").split("|")] for line in sys.stdin if line.endswith("× |\n")]
rows = [(row[0], float(row[-1].rstrip("×"))) for row in cells]
width, bottom = LEFT + round(UNIT * max(2, *(ratio for _, ratio in rows))) + 60, TOP + ROW * len(rows)

print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 32}" font-family="sans-serif" font-size="13">')
print('<rect width="100%" height="100%" fill="white"/>')
print('<text x="12" y="24" font-weight="bold">Checking a valid reply: speed against the faster of serde_json + garde and sonic-rs + garde</text>')
for ratio, label in [(1, "the peer"), (2, "twice as fast")]:
    x = LEFT + UNIT * ratio
    print(f'<path d="M{x} {TOP - 4}V{bottom + 4}" stroke="#999" stroke-dasharray="3"/>')
    print(f'<text x="{x}" y="{bottom + 20}" text-anchor="middle" fill="#555">{label}</text>')
for index, (name, ratio) in enumerate(rows):
    y, length = TOP + ROW * index, round(UNIT * ratio)
    print(f'<text x="{LEFT - 8}" y="{y + 14}" text-anchor="end">{escape(name)}</text>')
    print(f'<rect x="{LEFT}" y="{y}" width="{length}" height="{ROW - 5}" fill="#2f6690"/>')
    print(f'<text x="{LEFT + length - 6}" y="{y + 14}" text-anchor="end" fill="white">{ratio:.2f}×</text>')
print("</svg>")
