"""What the user is told when a step did not happen. Code writes it, as a model would claim more."""

import re
from collections.abc import Collection, Iterator, Sequence

from callwright.capabilities.guided.grounding import CHINESE
from callwright.capabilities.guided.menu import Parameter

# For each kind of action, the words that say that it was done.
_DONE = {
    "send": (
        "sent|e-?mailed|texted|messaged|notified|reminded|forwarded|informed|posted|submitted",
        "发送|发出|发给|发了|发邮件|发短信|通知|提醒|告知|转发|提交",
    ),
    "pay": ("paid|refunded|transferred|charged", "付款|支付|转账|退款|退还|退回|退给|退了"),
    "book": ("booked|reserved|ordered|purchased", "预订|预定|预约|订好|下单|购买"),
    "remove": ("deleted|removed|cancell?ed", "删除|取消|移除"),
    "change": (
        "updated|changed|moved|rescheduled|closed|renewed",
        "更新|修改|更改|改为|改成|设置|关闭",
    ),
    "add": (
        "created|added|saved|scheduled|registered|opened",
        "创建|新建|添加|保存|安排|登记|记录",
    ),
    "": ("issued|processed|arranged|placed|applied", "办理|处理"),
}
_ADVERBS = r"(?:(?:just|now|already|also|successfully|fully) )*"
_OWN = rf"\b(?:I|we)(?:['’]ve| have)? (?:.{{1,80}}? and )?{_ADVERBS}(?:$VERBS)\b(?! no)"
_PASSIVE = rf"\b(?:ha(?:s|ve) {_ADVERBS}been|was|were|will be) {_ADVERBS}($VERBS)\b"
_FOR_SOMEONE = "(?:[为帮给向将把通][^，。；！？未没不]{1,30})"
_OWN_ZH = (
    rf"(?:我已经?(?:成功)?{_FOR_SOMEONE}?"
    r"|已经?(?:成功)?[为帮][你您][^，。；！？未没不]{0,30})(?:$VERBS)"
)
_PASSIVE_ZH = rf"(?:已经?(?:成功)?{_FOR_SOMEONE}?|将[会被]?)($VERBS)|($VERBS)成功"
_DENIAL = re.compile(r"(?i)\b(?:no|not|nothing|never|if)\b|n['’]t|[未没不无]|如果")
_WORDS = {
    "missing": (
        "I cannot do this yet. Please tell me {what}.",
        "信息不全，暂时无法完成。请提供{what}。",
    ),
    "unread": (
        "I could not finish this: the results do not give {what}.",
        "未能完成：查询结果里没有 {what}。",
    ),
    "unanswered": ("I could not find that in the results.", "查询结果里没有这项信息。"),
    "failed": ("I could not finish this. {what} failed: {why}", "未能完成。{what} 失败：{why}"),
    "unknown": (
        "I could not finish this. {what} was interrupted, and may or may not have taken effect.",
        "未能完成。{what} 被中断，无法确定是否已生效。",
    ),
    "unplanned": (
        "I could not do this with the tools that I have.",
        "现有的工具无法完成这件事。",
    ),
    "long": (
        "That is more than I can plan at once. Please ask for it in parts.",
        "一次要做的事太多了，请分几次提出。",
    ),
    "cases": (
        "I am not sure what to do in which case. Please put it as “If …, do …; otherwise …”.",
        "不确定哪种情况下该做哪件事。请按“如果……就……，否则……”的说法再说一遍。",
    ),
    "left out": (
        "I could not finish this: I did nothing for {what}.",
        "未能完成：没有处理 {what}。",
    ),
    "unwritten": (
        "I could not finish this: the model wrote no usable arguments for {what}.",
        "未能完成：模型没有为 {what} 写出可用的参数。",
    ),
    "stopped": ("I had to stop before this was finished.", "任务还没做完就停止了。"),
    "skipped": (
        "The condition was not met{why}, so I did not run {what}.",
        "条件不满足{why}，所以没有执行 {what}。",
    ),
    "doubted": (
        "I did not run {what}. If you want that too, please say so.",
        "没有执行 {what}，如果也需要，请告诉我。",
    ),
    "respelt": ("I took “{what}” to mean “{why}”.", "已把“{what}”理解为“{why}”。"),
    "met": ("The condition was met ({what}).", "条件满足（{what}）。"),
    "or give": (
        "To go on, please check that, or tell me {what}.",
        "请核对一下，或者直接提供{what}。",
    ),
    "owed": ("Not done: {what}.", "未执行：{what}。"),
    "done": ("Done: {what}.", "已完成：{what}。"),
    "parameter": ("the {what}", " {what}"),
    "email": ("the email address to use", "要用的邮箱地址"),
    "phone": ("the phone number to use", "要用的手机号或电话"),
    "url": ("the link to use", "要用的网址"),
    "either": (
        "I have done nothing, since I am not sure which you want. Please say 1 or 2.\n{what}",
        "尚未执行，因为不确定你要的是哪一项。请回复 1 或 2。\n{what}",
    ),
    "which": ("which {what} you mean: {why}", "具体的 {what}（可选：{why}）"),
    "recipient": ("whom it is for", "对方是谁"),
    "moment": ("the date and time", "日期和时间"),
    "date": ("the date", "日期"),
    "name": ("the {what}", "姓名或名称"),
    "body": ("what the message should say", "消息的具体内容"),
}


def is_chinese(request: str) -> bool:
    """Going by its words, so that a Chinese name does not make an English request Chinese."""
    opening = request[:2000]
    words = len(re.findall(r"(?<![\w@.])[a-z]{2,}(?![\w@])", opening))
    return len(CHINESE.findall(opening)) > words and not re.search("[\u3040-\u30ff]", opening)


class Wording:
    """In Chinese for a request in Chinese, and otherwise in English."""

    def __init__(self, request: str) -> None:
        self.request, self._chinese = request, is_chinese(request)
        english = re.search(r"(?i)\b(?:the|to|is|what|how|you|and|that|for)\b", request[:2000])
        # For the model, which would otherwise take up the language of the tools or their results.
        self.language = " in English" if english else " in the language of the request"
        self.language = " in Chinese" if self._chinese else self.language

    def say(self, kind: str, what: str = "", why: str = "") -> str:
        return _WORDS[kind][self._chinese].format(what=what, why=why)

    def name(self, parameter: Parameter) -> str:
        is_readable = parameter.description and (
            self._chinese or not CHINESE.search(parameter.description)
        )
        about = f" ({parameter.description.rstrip('.。')})" * bool(is_readable)
        kind = "body" if parameter.is_body else parameter.shape or "parameter"
        kind = "name" if parameter.name == "name" and not about else kind
        kind = "moment" if parameter.is_moment else kind
        return self.say(
            kind, re.sub(r" (?:no|num)$", " number", parameter.name.replace("_", " ")) + about
        )

    def unfinished(self, cause: str, owed: Sequence[str], done: Sequence[str]) -> str:
        lists = {"done": done, "owed": list(dict.fromkeys(owed))}
        return "\n".join([cause, *(self.say(k, ", ".join(x)) for k, x in lists.items() if x)])


def without_claims(answer: str, done: Collection[str], results: str | None) -> str:
    """Without each sentence that says that an action took place, of a kind that is not in `done`.

    A passive is a claim unless `results` says the same. In plain talk, where that is None, it is
    more likely history.
    """
    sentences = re.split(r"(?<=[。！？\n])|(?<=[.!?] )", answer)
    return "".join(each for each in sentences if not any(_claims(each, done, results)))


def _claims(sentence: str, done: Collection[str], results: str | None) -> Iterator[bool]:
    for kind, verbs in _DONE.items():
        if kind in done or (done and not kind):
            continue
        for clause in re.split(r"[,;，；]|\bbut\b", sentence):
            for listed, own, passive in zip(
                verbs, (_OWN, _OWN_ZH), (_PASSIVE, _PASSIVE_ZH), strict=True
            ):
                found = re.search(own.replace("$VERBS", listed), clause, re.IGNORECASE)
                if not found and results is not None:
                    found = re.search(passive.replace("$VERBS", listed), clause, re.IGNORECASE)
                    if found and found[found.lastindex or 0].lower() in results.lower():
                        continue
                yield bool(found and not _DENIAL.search(clause[: found.start()]))


ALL_KINDS = frozenset(_DONE)
