"""Answer from a handbook, with sources, and remember the user. A made-up citation is sent back."""

import re
from tempfile import TemporaryDirectory

from scripted import model

from callwright import Agent, Knowledge, Memories, Memory
from callwright.testing import Call
from callwright.toolkit import Files

HANDBOOK = {
    "差旅制度.pdf": "# 差旅制度\n\n## 住宿费\n\n住宿费每晚上限：总监 800 元，其他员工 500 元。",
    "休假制度.docx": "# 休假制度\n\n工作满一年的员工，每年有 10 天带薪年假。",
    "办公室须知.md": "# 办公室须知\n\n访客须在前台登记。停车场晚上十点关闭。",
}


def answer(request):
    label, limit = re.search(r"(?s)(\[.*?\]).*?总监 ?(\d+)", request.results[-1]).groups()
    return f"总监的住宿费每晚最多 {limit} 元 {label}。"


script = [
    Call("save_memory", {"fact": "我是销售总监"}),
    "好的，记住了。",
    Call("search_knowledge", {"query": "总监 宾馆 住宿费"}),
    "每晚最多 1200 元 [报销细则.pdf, page 4]。",
    answer,
]

with TemporaryDirectory() as folder:
    for name, text in HANDBOOK.items():
        Files(folder).write_file(name, text)
    # Leave `embedder` out to search by meaning too. That downloads a model of 210 MB.
    capabilities = [Knowledge(folder, ":memory:", embedder=None), Memory()]
    agent = Agent(model(script), capabilities=capabilities)
    agent.run("记住，我是销售总监。", owner="lin")
    print("Remembered:", *(fact.text for fact in Memories(agent, "lin").list()))
    result = agent.run("我出差住宾馆，住宿费能报多少钱？", owner="lin")
    print(result.text)
    for passage in result.sources:
        print(f"Source: {passage.file}, page {passage.page}: {passage.text!r}")
