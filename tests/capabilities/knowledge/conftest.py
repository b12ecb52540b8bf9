import pytest
from support.postgres import postgres, postgres_url  # noqa: F401


@pytest.fixture
def handbook(tmp_path):
    folder = tmp_path / "handbook"
    (folder / "hr").mkdir(parents=True)
    texts = {
        "差旅.md": "# 差旅\n\n住宿费每晚不超过500元。审批人是张伟。",
        "hr/leave.md": "# Leave\n\nStaff have 15 days of annual leave.",
        "parking.txt": "The car park closes at ten.",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder
