"""Whether reading calls out of text costs more for each call as a reply grows, in each format.

    python benchmarks/call_formats.py [--calls 1500]

It exits with 1 if ten times the calls, whole or cut off, take over thirty times as long.
"""

import argparse
import sys
import time
from pathlib import Path

from callwright.models.textcalls import FORMATS, TextScanner, calls_anywhere

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.spellings import TOOLS, WRITERS


def seconds(form, text):
    began = time.process_time()
    scanner = TextScanner(TOOLS, form if form in FORMATS else None)
    scanner.feed(text)
    scanner.finish(False)
    calls_anywhere(text, TOOLS)
    return time.process_time() - began


def growth(form, unit, calls):
    few, many = (min(seconds(form, unit * n) for _ in range(3)) for n in (calls // 10, calls))
    return many / few


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--calls", type=int, default=1500)
    calls, worst = parser.parse_args().calls, 0
    print(f"{'format':26}{'whole':>8}{'cut off':>8}")
    for form, write in WRITERS.items():
        whole = write([("stock", {"sku": "B7"})]) + "\n"
        ratios = [growth(form, unit, calls) for unit in (whole, whole.partition("B7")[0])]
        print(f"{form:26}{ratios[0]:8.1f}{ratios[1]:8.1f}")
        worst = max(worst, *ratios)
    sys.exit(worst > 30)


if __name__ == "__main__":
    main()
