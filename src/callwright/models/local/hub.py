"""Fetch a model from the Hugging Face hub into a scratch folder, as one GGUF file."""

import errno
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from tqdm import tqdm

from callwright.errors import ConfigError, ServiceError
from callwright.models.local import convert
from callwright.models.local.progress import Progress, readable_size, say
from callwright.net import proxies

PREFERRED_QUANTS = ("Q4_K_M", "Q4_0", "Q5_K_M", "Q8_0")

_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|-\d{5}-of-\d{5}")
_WEIGHTS = re.compile(r"model(-\d+-of-\d+)?\.safetensors")
# Converted size over 16-bit source size, rounded up.
_SHRINKAGE = {"Q4_0": 0.4, "Q8_0": 0.6}


class NotServed(ConfigError):
    """The hub answered, and will not give us this repository."""


def fetch(repo: str, quant: str, scratch: Path) -> Path:
    # The hub's client reads the variables itself. This names a bad one, and masks its password.
    proxies.choose(constants.ENDPOINT, takes_socks=True)
    with _hub_errors(repo):
        info = huggingface_hub.model_info(repo, timeout=30)
    files = [file.rfilename for file in info.siblings or []]
    source = _Source(repo, info.sha, scratch)
    builds = [f for f in files if f.endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(f)]
    if builds:
        return source.download_weights([_choose_build(repo, builds, quant)], spare=0)[0]
    if weights := [file for file in files if _WEIGHTS.fullmatch(file)]:
        return _converted(source, files, weights, quant or convert.QUANTS[0])
    raise ConfigError(
        f"{repo} holds neither a single-file GGUF model nor safetensors weights. "
        "Choose another repository, or give the path of a .gguf file."
    )


def _choose_build(repo: str, builds: list[str], quant: str) -> str:
    for wanted in [quant] if quant else PREFERRED_QUANTS:
        ending = re.compile(rf"(^|[-._/]){re.escape(wanted)}\.gguf$", re.IGNORECASE)
        if matches := [build for build in builds if ending.search(build)]:
            return min(matches, key=len)
    if len(builds) == 1 and not quant:
        return builds[0]
    raise ConfigError(
        f"{repo} has no {quant or 'usual'} build. Write {repo}:QUANT, "
        f"where QUANT is the end of one of these names: {', '.join(builds)}."
    )


class _Source:
    """One commit of a repository, so that its files belong together."""

    def __init__(self, repo: str, revision: str | None, scratch: Path) -> None:
        self.repo, self.revision, self.scratch = repo, revision, scratch

    def download_weights(self, files: list[str], spare: float) -> list[Path]:
        """`spare` is the further room needed afterwards, as a share of the download."""
        sizes = {file: self._size(file) for file in files}
        total = sum(sizes.values())
        needed, free = total * (1 + spare), shutil.disk_usage(self.scratch).free
        if needed > free:
            raise ConfigError(
                f"{self.repo} needs {readable_size(needed)} of disk space, but "
                f"{self.scratch.parent} has {readable_size(free)} free. "
                "Make room, or set CALLWRIGHT_HOME to a larger disk."
            )
        say(f"Downloading {self.repo} ({readable_size(total)}) to {self.scratch.parent}")
        progress = Progress("Downloading")
        paths, done = [], 0
        for file, size in sizes.items():

            def report(received: int, before: int = done) -> None:
                progress((before + received) / max(total, 1))

            paths.append(self.download(file, report))
            done += size
        return paths

    def download(self, file: str, report: Callable[[int], None] = lambda received: None) -> Path:
        class Reporter(tqdm):  # type: ignore[type-arg]
            """The hub client reports progress only to a tqdm class."""

            def __init__(self, **options: Any) -> None:
                super().__init__(disable=True)

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                report(int(self.n))

        with _hub_errors(self.repo):
            path = huggingface_hub.hf_hub_download(
                self.repo, file, revision=self.revision, local_dir=self.scratch, tqdm_class=Reporter
            )
        return Path(path)

    def _size(self, file: str) -> int:
        url = huggingface_hub.hf_hub_url(self.repo, file, revision=self.revision)
        with _hub_errors(self.repo):
            return huggingface_hub.get_hf_file_metadata(url).size or 0


def _converted(source: _Source, files: list[str], weights: list[str], quant: str) -> Path:
    if quant not in convert.QUANTS:
        raise ConfigError(
            f"{source.repo} can be converted to {' or '.join(convert.QUANTS)}, not {quant}."
        )
    for file in (*convert.REQUIRED_FILES, *convert.OPTIONAL_FILES):
        if file in files:
            source.download(file)
    target = source.scratch / "converted.gguf"
    try:
        convert.check_supported(source.scratch)
        source.download_weights(weights, spare=_SHRINKAGE[quant])
        convert.convert(source.scratch, target, quant, Progress(f"Converting to {quant}"))
    except ConfigError:
        raise
    except (ValueError, LookupError) as error:
        raise ConfigError(
            f"The files of {source.repo} are damaged or incomplete ({error!r}). "
            "Choose another repository."
        ) from error
    return target


@contextmanager
def _hub_errors(repo: str) -> Iterator[None]:
    try:
        yield
    except HFValidationError as error:
        raise ConfigError(f"{repo!r} is not a hub repository: {error}") from error
    except httpx2.InvalidURL:  # Its words would quote a piece of the proxy's password.
        raise ConfigError(
            f"Could not download {repo}: the hub's client cannot read HF_ENDPOINT or a proxy "
            "variable. In a proxy's password, write # as %23, / as %2F and ? as %3F."
        ) from None
    except (OSError, httpx2.HTTPError) as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
        if status in (401, 403, 404):
            raise NotServed(
                f"The hub does not serve {repo} (HTTP {status}). "
                "Check the name; a private or gated model needs HF_TOKEN."
            ) from error
        cause = f"HTTP {status}" if status else str(error).partition("\n")[0].rstrip(".")
        raise ServiceError(
            f"Could not download {repo}: {cause}. Check the connection and try again, "
            "set HF_ENDPOINT to a mirror, or give the path of a .gguf file."
        ) from error
