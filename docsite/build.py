"""Builds the site: python -m docsite.build

Zensical has no hooks, so it is given a copy of the pages, with their links fitted to the site.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from docsite.pages import BrokenSite, Pages

ROOT = Path(__file__).parents[1]

# A page that is opened from the disk may not start a worker from a file, but may from a blob.
_WORKER_FROM_DISK = """\
if (location.protocol === "file:") {
  const script = URL.createObjectURL(new Blob([%s], { type: "text/javascript" }));
  window.Worker = class extends Worker {
    constructor() { super(script); }
  };
}
"""


def build(root, site):
    """Leaves an earlier `site` as it is if this one has a fault."""
    config = root / "mkdocs.yml"
    check_navigation(root / "docs", yaml.load(config.read_text("utf-8"), yaml.BaseLoader)["nav"])
    with tempfile.TemporaryDirectory() as folder:
        stage = Path(folder)
        Pages(root).write(stage / "docs")
        shutil.copy(config, stage)
        done = subprocess.run(
            [sys.executable, "-m", "zensical", "build", "--strict"],
            cwd=stage,
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode:
            report = re.sub(r"\x1b\[[\d;]*m", "", done.stdout + done.stderr)
            raise BrokenSite(re.sub(r"(?s)Traceback.*--strict flag is set", "", report).strip())
        complete_search(stage / "site")
        shutil.rmtree(site, ignore_errors=True)
        shutil.move(stage / "site", site)


def check_navigation(docs, nav):
    pages = {path.relative_to(docs).as_posix() for path in docs.rglob("*.md")}
    listed = set(_leaves(nav))
    faults = [f"Add docs/{page} to nav in mkdocs.yml." for page in sorted(pages - listed)]
    faults += [f"nav in mkdocs.yml lists {page}, which is not in docs/." for page in listed - pages]
    if faults:
        raise BrokenSite("\n".join(faults))


def _leaves(nav):
    if isinstance(nav, str):
        return [nav]
    return [
        leaf for part in (nav.values() if isinstance(nav, dict) else nav) for leaf in _leaves(part)
    ]


def complete_search(site):
    """Has it split Chinese into words, which Zensical does only for a site in Chinese, and work
    without a server, for which Zensical would load a script from another host."""
    index = json.loads((site / "search.json").read_text("utf-8"))
    index["config"]["lang"].append("zh")
    data = json.dumps(index, ensure_ascii=False)
    (site / "search.json").write_text(data, "utf-8")
    (site / "search.js").write_text(f"var __index = {data}", "utf-8")
    [worker] = site.glob("assets/javascripts/workers/search.*.js")
    script = _WORKER_FROM_DISK % json.dumps(worker.read_text("utf-8"))
    (site / "assets/from-disk.js").write_text(script, "utf-8")


if __name__ == "__main__":
    try:
        build(ROOT, ROOT / "site")
    except BrokenSite as error:
        sys.exit(str(error))
    print(f"Open {(ROOT / 'site/index.html').as_uri()}")
