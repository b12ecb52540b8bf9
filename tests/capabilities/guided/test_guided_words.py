from datetime import date

import pytest

from callwright.capabilities.guided.comparing import Comparison, amount_in
from callwright.capabilities.guided.days import in_figures, named_in
from callwright.capabilities.guided.grounding import occurs
from callwright.capabilities.guided.provisos import proviso_in
from callwright.capabilities.guided.reports import without_claims


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("tomorrow", 14),
        ("the day after tomorrow", 15),
        ("on Friday", 16),
        ("on Monday", 19),
        ("next Wednesday", 21),
        ("last Monday", 12),
        ("last Tuesday", 6),
        ("大后天", 16),
        ("周日", 18),
        ("这周一", 12),
        ("下下周二", 27),
    ],
)
def test_days_are_counted_from_a_tuesday(words, day):
    assert list(named_in(words, date(2026, 1, 13)).values()) == [date(2026, 1, day)]


@pytest.mark.parametrize(
    ("left", "sign", "right", "holds"),
    [
        ("零下21度", "<", "0", True),
        ("−7 °C", ">", "-10", True),
        ("¥1,250.50", ">=", "1250.5", True),
        ("1.2万", ">", "9000元", True),
        ("800", ">", "2k", False),
        ("800", ">", "$2 million", False),
        ("800", ">", "2kg", True),
        ("9:05", "<", "18:00", True),
        ("2026-01-13T09:00", "==", "2026-01-13", True),
        ("2026-02-01", "<", "2026-01-31", False),
        ("2026-02-01", "<", "18:00", None),
        ("18:00", "<", "19", None),
    ],
)
def test_comparisons(left, sign, right, holds):
    assert Comparison.of(f"x {sign} y").holds(amount_in(left), amount_in(right)) is holds


@pytest.mark.parametrize(
    ("words", "written"),
    [
        ("before 15 September", "before 2026-09-15"),
        ("after Jan 3rd", "after 2027-01-03"),
        ("9 月 15 号之前", "2026-09-15之前"),
        *[(same, same) for same in ("15 May 2020", "2020年9月15日", "31 June")],
    ],
)
def test_a_day_without_its_year_is_the_nearest(words, written):
    assert in_figures(words, date(2026, 9, 8)) == written


def test_a_figure_is_not_found_inside_another():
    assert not any(occurs(n, "Paid 34.5 for A7315.") for n in (5, 34, 73, 315))
    assert all(occurs(n, "1,200 on 2026-01-13; sizes 3,4") for n in (1200, 13, 4))


@pytest.mark.parametrize(
    ("answer", "is_claim"),
    [
        ("I have already emailed her.", True),
        ("The email has been sent.", True),
        ("邮件已发送给王芳。", True),
        ("我已经帮你通知她了。", True),
        ("I have not sent it.", False),
        ("No email was sent.", False),
        ("邮件未发送。", False),
        ("The order was cancelled.", False),
    ],
)
def test_claims(answer, is_claim):
    assert without_claims(answer, set(), '{"status": "cancelled"}') == ("" if is_claim else answer)
    assert without_claims(answer, {"send"}, "cancelled") == answer


def test_history_is_no_claim_in_plain_talk():
    assert without_claims("Python was created in 1991.", set(), None)


@pytest.mark.parametrize(
    ("words", "condition"),
    [
        ("Check it. If it is late, refund it.", "it is late"),
        ("Book it only if there are four.", "there are four"),
        ("他说要是还有 200 以上，就给他约。", "还有 200 以上"),
        ("超过 25 度的话，发邮件。", "超过 25 度"),
        ("Tell Bob that if it rains, we stay in.", ""),
        ("If you can, refund it.", ""),
        ("告诉他如果下雨就不去了", ""),
        ("方便的话，退个款", ""),
        ("If it is over 1,000.50, pay.", "it is over 1,000.50"),
        ("If it is over 20 do nothing, otherwise reorder.", "not: it is over 20"),
        ("If it is over 20, don't bother. If not, reorder.", "not: it is over 20"),
        ("Reorder it. If it is over 20, don't reorder.", "not: it is over 20"),
        ("Reorder it, but not if it is over 20.", "not: it is over 20"),
        ("Unless it is over 20, reorder.", "not: it is over 20"),
        ("Unless it is under 20, don't reorder.", "it is under 20"),
        ("Reorder it, but only when it is under 20.", "it is under 20"),
        ("If it is late, don't forget to refund it.", "it is late"),
        ("If it is late, don't refund it, just cancel it.", "it is late"),
        ("If she is away, don't deliver.", "she is away"),
        ("如果库存超过20就算了，否则补货", "not: 库存超过20"),
        ("除非库存超过20，否则补货", "not: 库存超过20"),
        ("除非库存少于20，否则别补货", "库存少于20"),
        ("除非库存少于20才补货", "库存少于20"),
        ("只有库存少于20才补货", "库存少于20"),
        ("如果余额超过1,000,就转账", "余额超过1,000"),
        ("要是晚点就别忘了退款", "晚点"),
        ("库存只有3件，补货", ""),
        ("取消订单，如果有问题告诉我", ""),
        ("有空的话把订单取消了", ""),
        ("要是不麻烦，帮我取消", ""),
        ("按老板的话，取消订单", ""),
        ("If it's not too much trouble, cancel it.", ""),
        ("Cancel it. If anyone asks, it was a duplicate.", ""),
        ("Check it. If it's fine, release it.", "it's fine"),
        ("If it's OK with you, cancel it.", ""),
        ("如果有问题就退款", "有问题"),
        ("想一句鼓励的话吧", ""),
        ("不超过 300 就给孩子报", "不超过 300"),
        ("告诉他不到五点就别来", ""),
        ("Is it late? If so, refund it.", "Is it late?"),
        ("Hi. Does it cost 2.5? Then buy it if it does.", "Does it cost 2.5?"),
        ("Has it come? If not, refund it.", "not: Has it come?"),
        ("到了吗？没有的话就退款。", "not: 到了吗？"),
        ("Is it late? If it is lost, refund it. If not, wait.", "it is lost"),
    ],
)
def test_a_condition_is_told_from_a_courtesy_and_a_message(words, condition):
    found = proviso_in(words, may_quote=True)
    assert (found.condition if found else "") == condition


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("Refund A1 if it is lost.", ("it is lost", "Refund A1")),
        ("Hi. Refund A1 unless it has come.", ("not: it has come", "Refund A1")),
        ("Check if it is lost, and refund A1.", None),
        ("Refund A1 even if it has come.", None),
        ("Refund A1 if possible.", None),
        ("Refund A1 if that's OK.", None),
        ("Find A1 and refund it if it is lost.", ("it is lost", "Find A1 and refund it")),
        ("Sorry if this is sudden, but refund A1.", None),
        ("Don't refund A1 unless it is lost.", ("it is lost", "Don't refund A1")),
        ("Run the test to determine if they differ.", None),
        ("Train it on the provided data.", None),
        ("Refund A1 provided it is lost.", ("it is lost", "Refund A1")),
        ("What is the force if the mass is 5 kg?", None),
    ],
)
@pytest.mark.parametrize("may_quote", [False, True])
def test_a_condition_may_follow_an_order(words, found, may_quote):
    assert (proviso_in(words, may_quote=may_quote) or [])[:2] == (found or [])
