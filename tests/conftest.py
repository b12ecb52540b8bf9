import gc
import os
import re
import signal
import tempfile
from pathlib import Path

import certifi
import pytest

# A shell's background job ignores Ctrl-C, and the programs that the tests start would inherit that.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    """Each HTTP client takes 60 ms to read every authority's certificate, to talk to loopback."""
    if re.search("(?<!not )(real_model|open_webui)", config.option.markexpr):
        return  # These download.
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    one = Path(folder.name, "one.pem")
    one.write_text(re.search("(?s)-+BEGIN.*?END CERTIFICATE-+", certifi.contents())[0])
    os.environ.setdefault("ALL_CERTIFICATES", os.environ.get("SSL_CERT_FILE", certifi.where()))
    os.environ["SSL_CERT_FILE"] = str(one)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Libraries and tests last until the end, so the garbage collector need never walk them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()
