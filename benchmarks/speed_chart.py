"""The speed table as an SVG: one panel of bars for each row."""

WIDTH, LABELS, BARS, LINE = 420, 110, 240, 20


def draw(table, ours, number):
    panels, height = [], LINE * (len(next(iter(table.values()))) + 2)
    for position, (title, values) in enumerate(table.items()):
        lines = [f'<text y="{LINE}" font-weight="bold">{title}</text>']
        for row, (name, value) in enumerate(values.items(), 2):
            y, length = row * LINE, BARS * value / max(values.values())
            colour = "#d9480f" if name == ours else "#adb5bd"
            lines += [
                f'<text y="{y}">{name}</text>',
                f'<path d="M{LABELS} {y - 12}h{length:.1f}v15H{LABELS}z" fill="{colour}"/>',
                f'<text x="{LABELS + length + 5:.1f}" y="{y}">{number(value)}</text>',
            ]
        x, y = 15 + position % 2 * WIDTH, 5 + position // 2 * height
        panels += [f'<g transform="translate({x} {y})">', *lines, "</g>"]
    size = f'width="{2 * WIDTH}" height="{(len(table) + 1) // 2 * height}"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([opening, f'<rect {size} fill="white"/>', *panels, "</svg>\n"])
