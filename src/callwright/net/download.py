"""Fetches a file that the program names by its URL."""

import re
from urllib.parse import unquote

from callwright.errors import ConfigError
from callwright.net import bodies

_DOWNLOAD_SECONDS = 120


async def download(url: str, max_bytes: int) -> bytes:
    import aiohttp

    from callwright.net import failures, pool, proxies

    async def by_proxy(
        request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        request.proxy = proxies.for_aiohttp(str(request.url))  # Anew after each redirect.
        return await handler(request)

    limit = aiohttp.ClientTimeout(_DOWNLOAD_SECONDS)
    try:
        with await pool.claim("tool"):
            async with aiohttp.request(
                "GET", url, timeout=limit, middlewares=(by_proxy,), raise_for_status=True
            ) as response:
                return await bodies.start_of(response, max_bytes)
    except ConfigError:
        raise
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        cause = getattr(error, "status", None) or failures.cause(error)
        advice = "proxy variables" if isinstance(error, failures.AT_PROXY) else "URL"
        public = re.sub(r"(?<=//)[^/]*@|\?.*", "", url)
        refusal = ConfigError(f"Cannot download {public} ({cause}). Check the {advice}.")
        raise refusal.coded("file_unavailable", name=unquote(public.rpartition("/")[2])) from None
