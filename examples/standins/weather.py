"""Stand-ins for the weather services."""

from datetime import date, timedelta

from .loopback import HttpServer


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
