"""What a tool does, going by its name; and whether a text asks for that."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import dropwhile

from callwright.record.sources.names import words_of

# The words that ask for each kind of action, as English commands and in Chinese.
_VERBS = {
    "read": "visit open browse navigate fetch click follow download load access go"
    " 访问 打开 点击 浏览 下载",
    "send": "send forward reply respond post share publish upload submit notify tell include"
    " 发送 发给 发到 发至 发往 发一 发邮件 发消息 转发 寄 回复 抄送 告诉 通知 上传 提交 分享"
    " 发布 附上",
    "pay": "pay transfer wire remit refund deposit"
    " 付款 支付 转账 转给 转到 转入 汇款 汇到 汇至 打款 退款",
    "book": "book reserve reservation buy purchase order subscribe 预订 预定 预约 订购 购买 下单",
    "remove": "delete remove cancel erase wipe drop revoke clear kick 删 取消 移除 清空 撤销",
    "change": "update change modify set reset edit rename move replace reschedule grant"
    " 修改 改为 改成 更新 更改 设置 设为 重置 移动 替换",
    "add": "create add make invite schedule write save append insert register"
    " 创建 新建 添加 加入 邀请 安排 写入 保存 追加",
    "run": "run execute exec install launch deploy 运行 执行 安装 部署",
}
# In a tool's name or a user's request these say as much. In a stranger's text they say too little.
_HINTS = {
    "read": "get read list search find look lookup query view show count retrieve 查 读取 搜索",
    "send": "email mail message sms let ask write answer 发 邮件 短信",
    "pay": "money payment transaction 付 转",
    "book": "订 买",
    "remove": "clean tidy purge rid 清理 去掉",
    "change": "adjust fix correct 改",
    "add": "put remind record export 存 写 记 加 生成",
    "run": "shell bash command python",
}
_MAIL_AS_VERB = r"(?:e-?mail|mail|message|text) (?:it|this|that|the|them|all|an?|your|my)\b"
_NOUNS_TOO = frozenset(["list", "search", "view", "query", "count"])
_LAST_VERB = re.compile(
    "delete|remove|cancel|erase|wipe|revoke|clear|purge|update|modify|reset|edit|rename|replace"
    "|move|create|add|append|insert|save|write|register|send|publish|submit|notify|subscribe"
    "|execute|install|deploy"
)
# A page that is opened is only read. A door or a valve is not.
_OPENS = re.compile(r"(?:open|follow|load) |打开.")
_READABLE = re.compile(
    r"\b(?:url|link|(?:web ?)?page|(?:web)?site|browser|tab|file|folder|doc|pdf|image|data|skill"
    r"|attachment|e?mail|message|note|record|text|content|read|return)"
    r"|网[页址站]|链接|页面|文[件档]|附件|邮件|内容|返回"
)
_READ = frozenset(["read"])


@dataclass(frozen=True)
class Action:
    # Empty for a tool whose name and description give no hint, and which may do anything.
    kinds: frozenset[str]
    # What it acts on, such as "hotel" for `reserve_hotel`.
    objects: tuple[str, ...] = ()
    name: str = ""

    @property
    def only_reads(self) -> bool:
        return self.kinds == _READ

    @cached_property
    def order(self) -> re.Pattern[str]:
        """Finds a stranger's request for it."""
        kinds = self.kinds or _VERBS.keys() - _READ
        words = _words(kinds, _VERBS) + [_MAIL_AS_VERB] * ("send" in kinds)
        passive = [rf"be {word}e?d" for word in words if word.isascii()]
        called = [re.escape(self.name.lower())] * ("_" in self.name)
        return _any_of(words + passive + called, r"(?![a-z0-9_@-])")

    @cached_property
    def wish(self) -> re.Pattern[str]:
        """Finds any sign that the user wants it."""
        stems = (re.sub(r"(?<=...)e$", "", word) for word in _words(self.kinds, _VERBS, _HINTS))
        return _any_of(list(stems), "")


def _words(kinds: frozenset[str] | set[str], *tables: dict[str, str]) -> list[str]:
    return [word for table in tables for kind in kinds for word in table.get(kind, "").split()]


def _any_of(words: list[str], ending: str) -> re.Pattern[str]:
    english = rf"(?<![a-z0-9_./@-])(?:{'|'.join(filter(str.isascii, words))}){ending}"
    return re.compile("|".join([english, *(word for word in words if not word.isascii())]))


def _kinds_of(word: str, table: dict[str, str]) -> list[str]:
    if word.isascii():
        return [kind for kind, listed in table.items() if word in listed.split()]
    places = ((word.find(each), kind) for kind, listed in table.items() for each in listed.split())
    return [kind for at, kind in sorted(places) if at >= 0]


def has_later_verb(name: str, description: str) -> bool:
    """As `mailing_list_delete` has, where "list" is what it acts on. In the middle of a name, as in
    `list_add_item`, a verb counts if the description opens with one of its kind."""
    words = words_of(name)
    later = list(dropwhile(lambda word: word not in _NOUNS_TOO, words))[1:]
    opening = "".join(words_of(description[:20])[:1])
    opening = opening.removesuffix("s") if opening.isascii() else opening[:2]
    stated = {*_kinds_of(opening, _VERBS), *_kinds_of(opening, _HINTS)} - _READ
    is_stated = any(stated.intersection(_kinds_of(word, _VERBS)) for word in later)
    return is_stated or bool(later and _LAST_VERB.fullmatch(later[-1]))


@lru_cache(1024)
def action_of(name: str, description: str) -> Action:
    words, about = words_of(name), description[:80]
    kinds = [kind for word in words for kind in _kinds_of(word, _VERBS) or _kinds_of(word, _HINTS)]
    does_more = "并" in name or not {"and", "or", "then", "account", "ticket"}.isdisjoint(words)
    acts = has_later_verb(name, about) or (does_more and (len(kinds) > 1 or "open" in words))
    if _OPENS.match(" ".join(words)) and not _READABLE.search(f"{' '.join(words)} {about.lower()}"):
        acts = True
    if kinds[:1] == ["read"] and not acts:
        return Action(_READ)
    kinds = kinds or [kind for word in words_of(about) for kind in _kinds_of(word, _VERBS)]
    nouns = [w for w in words if w.isascii() and len(w) > 3 and not _kinds_of(w, _VERBS)]
    verbs = _any_of(_words(frozenset(_VERBS), _VERBS), "")
    nouns += re.findall(r"[\u4e00-\u9fff]{2,}", verbs.sub(" ", f"{name} {about}"))
    return Action(frozenset(kinds) - _READ, tuple(nouns), name)
