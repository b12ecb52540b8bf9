from support.journals import address, effects, journal, processes  # noqa: F401
from support.postgres import postgres, postgres_url  # noqa: F401
