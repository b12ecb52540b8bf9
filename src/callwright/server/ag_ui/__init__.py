"""AG-UI, for front ends such as CopilotKit."""

from starlette.routing import Route

from callwright.hosting.hosting import Hosting


def routes(host: Hosting) -> list[Route]:
    return []
