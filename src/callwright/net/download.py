"""Fetches a file that the program names by its URL."""

import re
from urllib.parse import unquote

from callwright.errors import ConfigError

_DOWNLOAD_SECONDS = 120


async def download(url: str, max_bytes: int) -> bytes:
    import aiohttp

    from callwright.net import failures, http, sockets

    try:
        with await sockets.claim("tool", http.drop_idle):
            async with (await http.session()).get(
                url,
                proxy=http.proxy_for(url),
                timeout=aiohttp.ClientTimeout(_DOWNLOAD_SECONDS),
                raise_for_status=True,
            ) as response:
                return await http.start_of(response.content, max_bytes)
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        if isinstance(error, ConfigError):
            raise
        cause = getattr(error, "status", None) or failures.network_cause(error)
        if isinstance(error, ValueError | aiohttp.RedirectClientError):  # Its words quote the URL.
            cause = "not a valid address"
        public = re.sub(r"(?<=//)[^/]*@|\?.*", "", url)
        refusal = ConfigError(f"Cannot download {public} ({cause}). Check the URL.")
        raise refusal.coded("file_unavailable", name=unquote(public.rpartition("/")[2])) from None
