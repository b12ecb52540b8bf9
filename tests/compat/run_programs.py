"""Usage: run_programs.py PACKAGE URL PROGRAM...

Runs each program with `qwen_agent` in its imports replaced by PACKAGE, and writes what each
printed to printed.json. One process serves them all, since the real package is slow to import.
"""

import io
import json
import os
import re
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path

package, url, *programs = sys.argv[1:]


def stay_on_loopback(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        raise OSError(f"The comparison may not reach {arguments[0]}.")


def llm(**generate_cfg):
    """The model's name tells the server which script to play."""
    return {
        "model": f"qwen3-{program.stem}",
        "model_server": url,
        "api_key": "EMPTY",
        "generate_cfg": generate_cfg,
    }


def point_amap_at_loopback():
    """The real tool has no setting for Amap's address, or for the spreadsheet that it downloads."""
    import pandas
    import requests

    get, amap = requests.get, os.environ["AMAP_URL"]
    pandas.read_excel = lambda _: pandas.DataFrame({"中文名": ["吉林市"], "adcode": [220200]})
    requests.get = lambda url, **more: get(url.replace("https://restapi.amap.com", amap), **more)


sys.addaudithook(stay_on_loopback)
if package == "qwen_agent":
    point_amap_at_loopback()
printed = {}
for program in map(Path, programs):
    source = re.sub(r"(?m)^from qwen_agent\b", f"from {package}", program.read_text("utf-8"))
    with redirect_stdout(io.StringIO()) as output:
        try:
            exec(compile(source, program, "exec"), {"__name__": "__main__", "llm": llm})
        except Exception:
            print("CRASHED", traceback.format_exc())
    printed[program.stem] = output.getvalue()
Path("printed.json").write_text(json.dumps(printed))
