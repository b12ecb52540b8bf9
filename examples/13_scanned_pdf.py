"""Find a scanned Chinese PDF, read it with OCR, and translate the answer."""

import re
from tempfile import TemporaryDirectory

import pylopdf_fonts_zh_cn
from PIL import Image, ImageDraw, ImageFont
from scripted import model

from callwright import Agent
from callwright.events import CallFinished, RunEnded
from callwright.testing import Call
from callwright.toolkit import Files, Pdf, Translate


def scan(path):
    """A PDF that holds a picture of its text, and no text."""
    page = Image.new("L", (1000, 400), "white")
    font = ImageFont.truetype(str(pylopdf_fonts_zh_cn.sans_path()), 44)
    text = "设备采购合同\n交货地点为杭州市。\n保修期为三年。"
    ImageDraw.Draw(page).multiline_text((60, 60), text, font=font, spacing=36)
    page.save(path, resolution=150)


def translate_the_clause(request):
    return Call(
        "translate", {"text": re.search("保修.*?年", request.results[-1])[0], "to": "English"}
    )


script = [
    Call("list_files"),
    Call("read_pdf", {"path": "合同.pdf"}),
    translate_the_clause,
    "The warranty lasts three years.",  # The translate tool asks the run's own model.
    lambda request: request.results[-1],
]

with TemporaryDirectory() as folder:
    scan(f"{folder}/合同.pdf")
    agent = Agent(model(script), tools=[Files(folder), Pdf(folder), Translate()])
    for event in agent.stream("文件夹里那份合同的保修期是多久？请把答案译成英文。"):
        if isinstance(event, CallFinished):
            print(f"{event.name}: {event.text!r}")
        elif isinstance(event, RunEnded):
            print(event.result.text)
