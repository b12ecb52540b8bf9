// Lays out the blocks described in markup/blocks.py. They arrive as JSON, so no text is ever code.
#let input = json(bytes(sys.inputs.json))
#let grey = luma(190)
// Noto Sans SC lacks most Central European letters, and builds some of them with a stray accent.
#let european = (name: "Libertinus Serif", covers: regex("[\u{100}-\u{17f}--āēěīōū]"))
#let fonts = (..input.own-font, european, "Noto Sans SC")

#set document(title: input.title)
#set page("a4", flipped: input.landscape, margin: 2cm, numbering: "1 / 1")
#set text(font: fonts, size: 10.5pt, lang: input.language, ligatures: false)
#set text(cjk-latin-spacing: none) // readers would copy the gaps as spaces
#set par(leading: 0.75em, spacing: 1.3em)
#set list(marker: ([•], [–]))
#show raw: set text(font: ("DejaVu Sans Mono", ..fonts))
#show link: it => underline(text(fill: rgb("#1a4f9c"), it))
#show heading: set block(above: 1.5em, below: 1em)

// Chinese fonts come without an italic, and the packaged one without a bold.
#let bold(body) = context text(weight: "regular", stroke: 0.028em + text.fill, body)
#let slanted(body) = {
  show regex("[A-Za-z0-9]{1,20}|\p{Han}"): it => box(skew(ax: -12deg, it))
  body
}
// A word longer than `limit` may break anywhere, so that it cannot run off the page or its cell.
#let breakable(limit, body) = {
  show regex("[^\\s\\p{Han}\\p{Hiragana}\\p{Katakana}]{" + str(limit) + ",}"): it => it.text.clusters().join(h(0.001pt))
  body
}

#let inline(spans) = for span in spans {
  let body = span.text.split("\n").map(text).join(linebreak())
  if "code" in span.styles { body = raw(span.text) }
  if "strong" in span.styles { body = bold(body) }
  if "em" in span.styles { body = slanted(body) }
  if "s" in span.styles { body = strike(body) }
  if span.link == none { body } else { link(span.link, body) }
}

#let tabular(it) = {
  set text(size: it.size * 1pt)
  set par(leading: 0.55em)
  let cell(column, spans) = breakable(it.longest.at(column), [#inline(spans)])
  let header = it.rows.first().enumerate().map(pair => bold(cell(..pair)))
  table(
    columns: it.widths.map(width => width * 1fr),
    align: it.align.map(name => (left: left, center: center, right: right).at(name)),
    inset: (x: 0.5em, y: 0.6em),
    stroke: 0.5pt + grey,
    fill: (_, row) => if row == 0 { luma(235) },
    // Typst never breaks a header across pages, so a tall one is an ordinary row.
    ..if it.tall.first() { header } else { (table.header(..header),) },
    ..it.rows.slice(1).zip(it.tall.slice(1)).map(((row, tall)) => {
      row.enumerate().map(pair => table.cell(breakable: tall, cell(..pair)))
    }).flatten(),
  )
}

#let blocks(list-of-blocks) = for it in list-of-blocks {
  if it.kind == "heading" {
    heading(level: it.level, bold(breakable(30, [#inline(it.spans)])))
  } else if it.kind == "paragraph" {
    par(breakable(40, [#inline(it.spans)]))
  } else if it.kind == "list" {
    let items = it.items.map(item => [#blocks(item)])
    set par(spacing: 0.9em)
    if it.marks.all(mark => mark == none) { list(tight: false, ..items) } else {
      let mark(number) = { let own = it.marks.at(number - 1); if own == none [•] else { own } }
      enum(tight: false, numbering: mark, ..items)
    }
  } else if it.kind == "quote" {
    block(stroke: (left: 2pt + grey), inset: (left: 1em, y: 0.4em), blocks(it.blocks))
  } else if it.kind == "code" {
    block(fill: luma(245), inset: 0.8em, width: 100%, breakable(60, raw(it.text, block: true)))
  } else if it.kind == "picture" {
    // At its own size, or as much smaller as it takes to fit the page.
    layout(room => {
      let scale = calc.min(1, room.width / (it.width * 1pt), room.height * 0.9 / (it.height * 1pt))
      block(width: 100%, breakable: false, align(center, {
        image(it.file, width: it.width * scale * 1pt)
        if it.caption != "" { text(size: 9pt, breakable(40, [#it.caption])) }
      }))
    })
  } else if it.kind == "table" {
    tabular(it)
  } else {
    line(length: 100%, stroke: 0.5pt + grey)
  }
}

#blocks(input.blocks)
