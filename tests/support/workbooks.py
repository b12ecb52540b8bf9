"""Workbooks built from their XML or their records."""

import io
import struct
import zipfile

USUAL = (
    "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
)
STRICT = (
    "http://purl.oclc.org/ooxml/spreadsheetml/main",
    "http://purl.oclc.org/ooxml/officeDocument/relationships",
)
DATED = '<cellXfs><xf/><xf numFmtId="31"/></cellXfs>'


def packed(rows, *, book="", styles=DATED, strings="", after="", spaces=USUAL, parts=()):
    """A workbook from its XML, for what openpyxl would not write."""
    main, rel = spaces

    def links(*pairs):
        each = (f'<Relationship Id="{k}" Type="{rel}/{k}" Target="{to}"/>' for k, to in pairs)
        return f"<Relationships>{''.join(each)}</Relationships>"

    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, text in {
            "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{rel}">{book}'
            '<sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": links(("worksheet", "/xl/S.xml"), ("person", "person")),
            "xl/s.xml": f'<worksheet xmlns="{main}"><sheetData>{rows}</sheetData>{after}'
            "</worksheet>",
            "xl/_rels/s.xml.rels": links(*((kind, kind) for kind, _ in parts)),
            "xl/styles.xml": f'<styleSheet xmlns="{main}">{styles}</styleSheet>',
            "xl/sharedStrings.xml": f'<sst xmlns="{main}">{strings}</sst>',
            **{f"xl/{kind}": text for kind, text in parts},
        }.items():
            archive.writestr(name, text)
    return output.getvalue()


def biff(*, formula=True):
    """An Excel 97 workbook, record by record."""

    def record(kind, layout="", *values, tail=b""):
        content = struct.pack(f"<{layout}", *values) + tail
        return struct.pack("<HH", kind, len(content)) + content

    def text(words, count="H"):
        return struct.pack(f"<{count}B", len(words), 1) + words.encode("utf-16-le")

    def head(start):
        return b"".join(
            [
                record(0x809, "HH12x", 0x600, 5),
                record(0x31, "14x", tail=text("Arial", "B")),
                record(0x41E, "H", 164, tail=text('0.0"万元"')),
                *(record(0xE0, "HHH14x", 0, key, 4) for key in (0, 31, 164, 3)),
                record(0x85, "IBB", start, 0, 0, tail=text("销售", "B")),
                record(0x85, "IBB", start, 1, 2, tail=text("图", "B")),
                record(0x0A),
            ]
        )

    sheet = [
        record(0x809, "HH12x", 0x600, 0x10),
        record(0x208, "H4xH4xI", 1, 255, 0x20),
        record(0x204, "3H", 0, 0, 0, tail=text("华东")),
        record(0x203, "3Hd", 0, 1, 1, 45658),
        record(0x203, "3Hd", 0, 2, 3, 1234.5),
        record(0x203, "3Hd", 1, 1, 2, 12.5),
        record(0x205, "3HBB", 1, 2, 0, 7, 1),
        record(0x06, "3HB5xH8x", 2, 0, 0, 3, 0xFFFF) * formula,
        record(0xEC, "HHI4H10x", 0, 0xF010, 18, 0, 1, 0, 3),
        record(0x5D, "4H18x", 0x15, 18, 8, 1),
        record(0xE5, "5H", 1, 0, 1, 0, 0),
        record(0x0A),
    ]
    return head(len(head(0))) + b"".join(sheet)
