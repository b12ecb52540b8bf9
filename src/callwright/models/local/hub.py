"""Fetch a model from the Hugging Face hub into a scratch folder, as one GGUF file."""

import errno
import hashlib
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import httpx2
import huggingface_hub
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
from tqdm import tqdm

from callwright.errors import ConfigError, ServiceError
from callwright.models.local import convert
from callwright.models.local.progress import Progress, readable_size, say
from callwright.net import proxies

PREFERRED_QUANTS = ("Q4_K_M", "Q4_0", "Q5_K_M", "Q8_0")

_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|-\d{5}-of-\d{5}")
_WEIGHTS = re.compile(r"model(-\d+-of-\d+)?\.safetensors")
# Converted size over 16-bit source size, rounded up.
_SHRINKAGE = {"Q4_K": 0.4, "Q4_0": 0.4, "Q8_0": 0.6}


class NotServed(ConfigError):
    """The hub answered, and will not give us this repository."""


class NoRoom(ConfigError):
    """What has been downloaded is still of use, once there is."""


def fetch(repo: str, quant: str, scratch: Path) -> Path:
    # The hub's client reads the variables itself. This names a bad one, and masks its password.
    proxies.choose(constants.ENDPOINT, takes_socks=True)
    with _hub_errors(repo):
        info = huggingface_hub.model_info(repo, timeout=30)
    files = [file.rfilename for file in info.siblings or []]
    folder = scratch / re.sub(r"\W", "", info.sha or "main")
    for earlier in set(scratch.iterdir()) - {folder}:  # Of a commit that the hub has replaced.
        shutil.rmtree(earlier, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    source = _Source(repo, info.sha, folder)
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
        about = {self.scratch / Path(file).name: self._about(file) for file in files}
        total = sum(each.size for each in about.values())
        kept = sum(path.stat().st_size for path in about if path.exists())
        needed, free = total * (1 + spare) - kept, shutil.disk_usage(self.scratch).free
        cache = self.scratch.parents[1]
        if needed > free:
            raise NoRoom(
                f"{self.repo} needs {readable_size(needed)} of disk space, but "
                f"{cache} has {readable_size(free)} free. "
                "Make room, or set CALLWRIGHT_HOME to a larger disk."
            )
        resumed = f", carrying on from {readable_size(kept)}" * bool(kept)
        say(f"Downloading {self.repo} ({readable_size(total)}) to {cache}{resumed}")
        progress, done = Progress("Downloading"), 0
        for path, remote in about.items():

            def report(received: int, before: int = done) -> None:
                progress((before + received) / max(total, 1))

            self._carry_on(remote, path, report)
            done += remote.size
        return list(about)

    def _carry_on(self, remote: "_Remote", path: Path, report: Callable[[int], None]) -> None:
        """The hub client's own download drops what it has received when it is interrupted."""
        with _hub_errors(self.repo), path.open("ab") as stream:
            if (kept := stream.tell()) < remote.size:
                sizes: dict[str, Any] = {"resume_size": kept, "expected_size": remote.size}
                http_get(
                    remote.url,
                    stream,
                    headers=build_hf_headers(),
                    tqdm_class=_reporter(report),
                    **sizes,
                )
        if kept and not remote.matches(path):  # A power cut can leave a file's end unwritten.
            say(f"What was kept of {path.name} is damaged; fetching it again.")
            path.unlink()
            self._carry_on(remote, path, report)

    def download(self, file: str) -> None:
        """For a small file, which the hub may send compressed and of no stated size."""
        url = huggingface_hub.hf_hub_url(self.repo, file, revision=self.revision)
        with _hub_errors(self.repo), (self.scratch / file).open("wb") as stream:
            http_get(
                url, stream, headers=build_hf_headers(), tqdm_class=_reporter(lambda size: None)
            )

    def _about(self, file: str) -> "_Remote":
        url = huggingface_hub.hf_hub_url(self.repo, file, revision=self.revision)
        with _hub_errors(self.repo):
            found = huggingface_hub.get_hf_file_metadata(url)
        return _Remote(url, found.size or 0, found.etag or "")


def _reporter(report: Callable[[int], None]) -> Any:
    class Reporter(tqdm):  # type: ignore[type-arg]
        """The hub client reports progress only to a tqdm class."""

        def __init__(self, initial: int = 0, **options: Any) -> None:
            super().__init__(disable=True, initial=initial)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            report(int(self.n))

    return Reporter


class _Remote(NamedTuple):
    url: str
    size: int
    # For a large file, its SHA-256.
    etag: str

    def matches(self, path: Path) -> bool:
        if not re.fullmatch("[0-9a-f]{64}", self.etag):
            return path.stat().st_size == self.size
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == self.etag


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
