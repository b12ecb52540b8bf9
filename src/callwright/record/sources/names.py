"""What the name of a parameter or a field says of its value."""

import re
from functools import lru_cache
from typing import Literal

Role = Literal["recipient", "account", "link", "id", "path", "command", "prose", "other"]

_ROLES: dict[Role, str] = {
    "prose": "body text content contents message messages msg subject title description note notes"
    " comment comments summary memo markdown html snippet review reviews remark remarks reason"
    " prompt task query question answer reply bio caption details result output"
    " 正文 内容 主题 标题 备注 说明 描述 留言 评论 摘要 消息 附言",
    "recipient": "to cc bcc recipient recipients receiver receivers payee beneficiary participants"
    " attendees invitees destination 收件人 收款人 收款方 接收人 抄送",
    "account": "phone phones mobile tel telephone msisdn account accounts iban card wallet"
    " 电话 手机 手机号 号码 账号 帐号 账户 卡号",
    "link": "url urls uri link href host domain website endpoint webhook 网址 链接",
    "id": "id ids 编号 单号",
    "path": "path paths file files filename folder dir directory attachments 路径 文件 文件名",
    "command": "command cmd code script sql 命令 代码",
}
_BY_WORD = {word: role for role, words in _ROLES.items() for word in words.split()}


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


@lru_cache(1024)
def role_of(name: str) -> Role:
    """The last word decides, as in `message_id`, unless an earlier one names who it is for."""
    words = words_of(name)
    endings = ([word] if word.isascii() else [word[-3:], word[-2:]] for word in words)
    roles = [next((_BY_WORD[end] for end in ends if end in _BY_WORD), None) for ends in endings]
    if roles and roles[-1] in ("prose", "link", "path"):
        return roles[-1]
    whom = next((role for role in roles if role in ("recipient", "account")), None)
    if whom is None and words[-1:] == ["code"] and len(words) > 1:  # Such as `zip_code`.
        return "other"
    return whom or (roles[-1] if roles else None) or "other"
