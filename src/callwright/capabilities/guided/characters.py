"""The word lists here are in simplified Chinese. These are their characters' traditional forms."""

_FORMS = str.maketrans(
    "則話過於夠滿沒無論別請個這時後點兩週號禮鐘間現當來會員議訴轉說對內裡幫煩問題為樣誰",
    "则话过于够满没无论别请个这时后点两周号礼钟间现当来会员议诉转说对内里帮烦问题为样谁",
)


def simplified(text: str) -> str:
    return text.translate(_FORMS)
