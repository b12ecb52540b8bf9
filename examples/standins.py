"""Loopback stand-ins for the services behind the toolkit. Their weather and pages are invented.

Each is a context manager that changes nothing global. Inside it, `.url` is its address, `.env`
holds the variables that point the toolkit at it, and `.requests` or `.messages` is what arrived.
They follow the vendors' documentation and were not compared with the live services.

    with AmapServer() as amap:
        weather = Weather(amap_key=amap.key, amap_url=amap.url)
"""

import asyncio
import json
import socket
import ssl
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date, timedelta
from email import message_from_bytes, policy
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from aiohttp import web


class _Loopback:
    """Runs `serve` on a free port, on an event loop of its own."""

    host = "127.0.0.1"

    def __enter__(self):
        with ExitStack() as self._cleanup:
            listener = self._cleanup.enter_context(socket.create_server((self.host, 0)))
            self.port = listener.getsockname()[1]
            runner = self._cleanup.enter_context(
                asyncio.Runner(loop_factory=asyncio.new_event_loop)
            )
            loop = runner.get_loop()
            thread = threading.Thread(target=loop.run_forever, daemon=True)
            thread.start()
            self._cleanup.callback(thread.join)
            self._cleanup.callback(loop.call_soon_threadsafe, loop.stop)
            stop = asyncio.run_coroutine_threadsafe(self.serve(listener), loop).result()
            self._cleanup.callback(lambda: asyncio.run_coroutine_threadsafe(stop(), loop).result())
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *exception):
        # In a thread, because a loop cannot be wound up from inside another running loop.
        closer = threading.Thread(target=self._cleanup.close)
        closer.start()
        closer.join()


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    json: object


class HttpServer(_Loopback):
    """Serves `pages`: each path has HTML, an aiohttp response or an aiohttp handler.

    Items put in `queued`, of the same kinds or dicts for JSON, answer the next requests first.
    """

    def __init__(self, pages=None, *, host="127.0.0.1"):
        self.host = host
        self.pages = dict(pages or {})
        self.queued = []
        self.requests = []

    @property
    def url(self):
        return f"http://{self.host}:{self.port}"

    async def serve(self, listener):
        server = web.Server(self._handle, access_log=None, handler_cancellation=True)
        runner = web.ServerRunner(server, shutdown_timeout=0.05)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        return runner.cleanup

    async def _handle(self, http):
        body = json.loads(await http.read() or "null")
        request = Request(http.path, dict(http.query), dict(http.headers), body)
        self.requests.append(request)
        answer = self.queued.pop(0) if self.queued else self.answer(request)
        if isinstance(answer, dict):
            return web.json_response(answer)
        if isinstance(answer, str):
            return web.Response(text=answer, content_type="text/html")
        if callable(answer):
            return await answer(http)
        # A copy, because aiohttp sends each response object only once.
        return web.Response(status=answer.status, body=answer.body, headers=answer.headers)

    def answer(self, request):
        return self.pages.get(request.path, web.Response(status=404))


def _days(today, count):
    return [(today or date.today()) + timedelta(days=ahead) for ahead in range(count)]


class AmapServer(HttpServer):
    """Amap's district search and weather: strings for numbers, and errors inside HTTP 200."""

    # Adcode, name, level, weather, degrees.
    DISTRICTS = (
        ("110000", "北京市", "province", "晴", 21),
        ("110100", "北京城区", "city", "晴", 21),
        ("110105", "朝阳区", "district", "晴", 22),
        ("210100", "沈阳市", "city", "阴", 9),
        ("211300", "朝阳市", "city", "多云", 12),
        ("211321", "朝阳县", "district", "多云", 11),
        ("220000", "吉林省", "province", "阴", 5),
        ("220100", "长春市", "city", "阴", 5),
        ("220104", "朝阳区", "district", "阴", 6),
        ("220200", "吉林市", "city", "小雪", -3),
        ("222400", "延边朝鲜族自治州", "city", "晴", 0),
        ("310000", "上海市", "province", "多云", 24),
        ("330100", "杭州市", "city", "小雨", 23),
        ("330483", "乌镇镇", "street", "小雨", 22),
        ("420104", "长丰街道", "street", "晴", 25),
        ("340121", "长丰县", "district", "晴", 20),
        ("440100", "广州市", "city", "雷阵雨", 29),
        ("440300", "深圳市", "city", "阵雨", 28),
        ("510100", "成都市", "city", "阴", 18),
        ("610100", "西安市", "city", "晴", 17),
        ("810000", "香港特别行政区", "province", "多云", 27),
    )

    def __init__(self, key="amap-standin-key", *, today=None):
        super().__init__()
        self.key, self.today = key, today

    @property
    def env(self):
        return {"AMAP_API_KEY": self.key, "AMAP_URL": self.url}

    @property
    def adcodes(self):
        """The places whose weather was asked for, in order."""
        return [request.query["city"] for request in self.requests if "city" in request.query]

    def answer(self, request):
        query = request.query
        if query.get("key") != self.key:
            return {"status": "0", "info": "INVALID_USER_KEY", "infocode": "10001"}
        if request.path == "/v3/config/district":
            field, found = "districts", self._districts(query["keywords"], query.get("filter", ""))
        elif request.path == "/v3/weather/weatherInfo":
            field = "forecasts" if query.get("extensions") == "all" else "lives"
            found = [self._weather(field, *d) for d in self.DISTRICTS if d[0] == query["city"]]
            found = found or [[]]
        else:
            return super().answer(request)
        envelope = {"status": "1", "count": str(len(found)), "info": "OK", "infocode": "10000"}
        return {**envelope, field: found}

    def _districts(self, keyword, province):
        return [
            {"adcode": adcode, "name": name, "level": level, "citycode": [], "districts": []}
            for adcode, name, level, *_ in self.DISTRICTS
            if keyword.removesuffix("市") in name and adcode.startswith(province[:2])
        ]

    def _weather(self, field, adcode, name, level, weather, degrees):
        days = _days(self.today, 4)
        report = {"city": name, "adcode": adcode, "reporttime": f"{days[0]} 10:00:00"}
        if field == "lives":
            wind = {"winddirection": "西北", "windpower": "≤3"}
            live = {"weather": weather, "temperature": str(degrees), "humidity": "40"}
            return report | live | wind
        casts = [
            {"date": str(day), "week": str(day.isoweekday())}
            | {"dayweather": "小雨" if ahead == 1 else weather, "nightweather": "多云"}
            | {"daytemp": str(degrees + 2 - ahead), "nighttemp": str(degrees - 8 - ahead)}
            | {"daywind": "北", "nightwind": "北", "daypower": "1-3", "nightpower": "1-3"}
            for ahead, day in enumerate(days)
        ]
        return report | {"casts": casts}


class OpenMeteoServer(HttpServer):
    """Open-Meteo's place search and forecast, on one port. Villages come before the capital."""

    # Name, region and country in English and in Chinese; population; position; WMO code; degrees.
    PLACES = (
        ("Beijing,Chongqing,China", "北京,重庆市,中国", 0, (30.73, 108.67), 61, 15.0),
        ("Beijing,Beijing,China", "北京市,北京市,中国", 18_960_744, (39.91, 116.4), 0, 21.0),
        ("Shanghai,Shanghai,China", "上海,上海市,中国", 24_874_500, (31.22, 121.46), 2, 24.0),
        ("Guangzhou,Guangdong,China", "广州,广东,中国", 16_096_724, (23.12, 113.25), 95, 29.0),
        ("Shenzhen,Guangdong,China", "深圳,广东,中国", 17_494_398, (22.55, 114.07), 81, 28.0),
        ("Jilin,Jilin,China", "吉林市,吉林,中国", 1_895_865, (43.85, 126.56), 71, -3.0),
        ("Chaoyang,Beijing,China", "朝阳区,北京市,中国", 3_452_460, (39.92, 116.44), 0, 22.0),
        ("Chaoyang,Jilin,China", "朝阳区,吉林,中国", 750_000, (43.83, 125.29), 3, 6.0),
        ("Paris,Texas,United States", "巴黎,德克萨斯州,美国", 24_782, (33.66, -95.56), 1, 26.0),
        ("Paris,Île-de-France,France", "巴黎,法兰西岛,法国", 2_138_551, (48.85, 2.35), 63, 13.5),
        ("London,England,United Kingdom", "伦敦,英格兰,英国", 8_961_989, (51.51, -0.13), 3, 11.0),
        ("Tokyo,Tokyo,Japan", "东京,东京都,日本", 9_733_276, (35.69, 139.69), 1, 19.0),
        ("New York,New York,United States", "纽约,纽约州,美国", 8_804_190, (40.71, -74.01), 2, 0.0),
    )

    def __init__(self, *, today=None):
        super().__init__()
        self.today = today

    @property
    def env(self):
        return {"AMAP_API_KEY": "", "OPEN_METEO_URL": self.url}

    def answer(self, request):
        if request.path == "/v1/search":
            found = list(self._search(request.query["name"], request.query.get("language")))
            return {"generationtime_ms": 0.5} | ({"results": found} if found else {})
        if request.path == "/v1/forecast":
            return self._forecast(request.query)
        return super().answer(request)

    def _search(self, wanted, language):
        for english, chinese, population, (latitude, longitude), *_ in self.PLACES:
            name, region, country = (chinese if language == "zh" else english).split(",")
            if name == wanted or (len(wanted) > 2 and name.lower().startswith(wanted.lower())):
                place = {"name": name, "admin1": region, "country": country}
                place |= {"latitude": latitude, "longitude": longitude}
                yield place | ({"population": population} if population else {})

    def _forecast(self, query):
        position = float(query["latitude"]), float(query["longitude"])
        *_, code, degrees = next(place for place in self.PLACES if place[3] == position)
        days = [str(day) for day in _days(self.today, 7)]
        known = {
            "current": {"time": f"{days[0]}T10:00", "weather_code": code, "temperature_2m": degrees}
            | {"relative_humidity_2m": 40, "wind_speed_10m": 9.4},
            "daily": {"time": days, "weather_code": [code, 61, *[code] * 5]}
            | {"temperature_2m_max": [degrees + 2 - ahead for ahead in range(7)]}
            | {"temperature_2m_min": [degrees - 8 - ahead for ahead in range(7)]}
            | {"precipitation_probability_max": [0, 80, 10, 10, 10, 10, None]},
        }
        return {
            part: {name: values[name] for name in ("time", *query[part].split(","))}
            for part, values in known.items()
            if part in query
        }


class SearchServer(HttpServer):
    """Bocha, Tavily and SearXNG on one port. It searches `articles`, and serves them as pages."""

    ARTICLES = (
        ("北京地铁运营时间", "北京地铁多数线路首班车在5点左右，末班车在23点左右。"),
        ("Brewing green tea", "Steep green tea for two minutes in water at 80 °C."),
    )

    def __init__(self, articles=ARTICLES, key="search-standin-key"):
        page = "<title>{0}</title><nav>Home</nav><main><h1>{0}</h1><p>{1}</p></main>"
        super().__init__({f"/page/{n}": page.format(*pair) for n, pair in enumerate(articles)})
        self.articles, self.key = articles, key

    @property
    def env(self):
        keys = {"BOCHA_API_KEY": "", "TAVILY_API_KEY": ""}
        return keys | {"SEARXNG_URL": self.url, "CALLWRIGHT_ALLOW_PRIVATE": self.host}

    def answer(self, request):
        authorised = request.headers.get("Authorization") == f"Bearer {self.key}"
        if request.path == "/v1/web-search":
            if not authorised:
                return web.json_response({"code": "401", "message": "Invalid API KEY"}, status=401)
            pages = self._search(request.json["query"], "name", "summary")
            return {"code": 200, "data": {"webPages": {"value": pages}}}
        if request.path == "/search" and request.json:
            if not authorised:
                return web.json_response({"detail": {"error": "Unauthorized"}}, status=401)
            return {"results": self._search(request.json["query"], "title", "content")}
        if request.path == "/search" and request.query.get("format") == "json":
            results = self._search(request.query["q"], "title", "content")
            return {"results": results, "answers": [], "unresponsive_engines": []}
        return super().answer(request)

    def _search(self, query, title_field, text_field):
        return [
            {title_field: title, "url": f"{self.url}/page/{number}", text_field: text}
            for number, (title, text) in enumerate(self.articles)
            if any(word in (title + text).lower() for word in query.lower().split())
        ]


@dataclass
class Delivery:
    sender: str
    recipients: list
    raw: bytes
    encrypted: bool


class SmtpServer(_Loopback):
    """A real SMTP server, aiosmtpd. `tls` is None, "starttls" or "implicit".

    `login` is a (user, password) to require; `unknown` lists recipients to refuse. With TLS,
    `ca_file` holds the certificate authority to trust.
    """

    sender = "agent@example.com"

    def __init__(self, *, tls=None, login=None, unknown=(), max_bytes=64 * 2**20):
        self.tls, self.login, self.unknown, self.max_bytes = tls, login, unknown, max_bytes
        self.ca_file = ""
        self.deliveries = []
        self.logins = []

    @property
    def url(self):
        scheme = "smtps" if self.tls == "implicit" else "smtp"
        login = ":".join(quote(part, safe="") for part in self.login) + "@" if self.login else ""
        return f"{scheme}://{login}{self.host}:{self.port}"

    @property
    def env(self):
        return {"SMTP_URL": self.url, "SMTP_FROM": self.sender, "SMTP_CA_FILE": self.ca_file}

    @property
    def messages(self):
        """What was delivered, as `email.message.EmailMessage` objects."""
        return [message_from_bytes(d.raw, policy=policy.default) for d in self.deliveries]

    async def serve(self, listener):
        from aiosmtpd.smtp import SMTP, Session

        class QuietSession(Session):
            login_data = None  # aiosmtpd sets this at each login, then warns that it is deprecated.

        class QuietSMTP(SMTP):
            def _create_session(self):
                return QuietSession(self.loop)

        context = self._certify() if self.tls else None
        starttls = self.tls == "starttls"

        def session():
            return QuietSMTP(
                self,
                hostname="standin.test",
                data_size_limit=self.max_bytes,
                tls_context=context if starttls else None,
                require_starttls=starttls,
                authenticator=self._authenticate,
                auth_require_tls=starttls,  # aiosmtpd does not see implicit TLS as TLS.
            )

        implicit = context if self.tls == "implicit" else None
        server = await asyncio.get_running_loop().create_server(
            session, sock=listener, ssl=implicit
        )

        async def stop():
            server.close()

        return stop

    def _certify(self):
        import trustme

        authority = trustme.CA()
        self.ca_file = str(Path(self._cleanup.enter_context(TemporaryDirectory()), "ca.pem"))
        authority.cert_pem.write_to_path(self.ca_file)
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(self.host).configure_cert(context)
        return context

    def _authenticate(self, server, session, envelope, mechanism, credentials):
        from aiosmtpd.smtp import AuthResult

        self.logins.append((credentials.login.decode(), credentials.password.decode()))
        return AuthResult(success=self.logins[-1] == self.login, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self.login and not session.authenticated:
            return "530 5.7.0 Authentication required"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return "550 5.1.1 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        encrypted = server.transport.get_extra_info("ssl_object") is not None
        delivery = Delivery(envelope.mail_from, envelope.rcpt_tos, envelope.content, encrypted)
        self.deliveries.append(delivery)
        return "250 OK"
