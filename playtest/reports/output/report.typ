// The report's layout. Everything shown comes from report.json as plain strings, so no user's text is run as code.
#let report = json("report.json")
#let only-scorecard = sys.inputs.at("scorecard", default: none)
#let (ink, muted, rule, stripe) = (rgb("#1a1a1a"), rgb("#555555"), rgb("#d5d9de"), rgb("#f2f4f6"))
#let (main-colour, casual-colour) = (rgb("#0072B2"), rgb("#E69F00"))
#let badges = ("holds": rgb("#dcefe7"), "depends on who plays": rgb("#fbe3d0"))
// No text is smaller than this, which is over 11 pixels.
#let least = 8.5pt
#let tones = (good: rgb("#00704f"), bad: rgb("#b4400a"), plain: ink)

#set document(title: report.title)
#set text(font: report.fonts, size: 9.5pt, fill: ink, lang: "en", hyphenate: false)
#set smartquote(enabled: false)
#set list(spacing: 0.85em)
#set page(paper: "a4", margin: (x: 16mm, top: 16mm, bottom: 19mm), footer: context text(least, fill: muted)[
  #report.title #h(1fr) #counter(page).display("1 of 1", both: true)
])
// A word wider than a line may break anywhere. Boxes allow that without adding characters to a command that is copied.
#show regex("[^\\s/]{40,}"): word => context if measure(word).width > 145mm { word.text.clusters().map(box).join() } else { word }
// A command is copied whole only if it stays on one line, so it shrinks a little to fit.
#show regex("(playtest|\\S+ \\S*start\\.py) [a-z]+ .*"): command => context {
  box(text(calc.clamp(170mm / measure(command).width, 0.7, 1) * 1em, command))
}
#show heading.where(level: 1): set text(20pt)
#show heading.where(level: 2): set text(15pt)

#let small(body) = text(least, fill: muted, body)
#let badge(each) = if each.status != "" {
  box(fill: badges.at(each.status, default: rgb("#e9edf1")), inset: (x: 3pt), outset: (y: 2pt), radius: 2pt, text(least, each.badge))
}
#let agreement(rows) = if rows.len() > 0 {
  set text(least, fill: muted)
  block(above: 0.7em, table(
    columns: rows.len(), stroke: 0.4pt + rule, inset: (x: 4pt, y: 3pt),
    ..rows.map(row => strong(row.at(0))), ..rows.map(row => row.at(1)),
  ))
}
#let told(finding) = [#finding.text #finding.because #badge(finding) #agreement(finding.agreement)]
#let aside(body) = block(stroke: (left: 2pt + rule), inset: (left: 6pt, y: 2pt), text(least, { set par(spacing: 0.8em); body }))
#let guide(game) = block(breakable: false, aside({
  par[*How to read this.* #game.guide.lines.join(" ")]
  for each in game.guide.badges { par[#badge(each) #each.meaning] }
}))
#let page-of(stem) = if only-scorecard == none {
  context for found in query(label(stem)) { link(found.location(), small[page~#found.location().page()]) }
}
#let partial-notice = if report.partial {
  block(fill: rgb("#fbe3d0"), inset: 8pt, width: 100%)[*Partial result.* The run was interrupted, and only the finished questions are here.]
}
#let doubt(game) = if game.doubt != "" { block(fill: rgb("#fbe3d0"), inset: 8pt, width: 100%, game.doubt) }

#let bar(amount, colour) = if amount != none {
  box(width: 7mm, align(right, text(least, amount.text) + h(2pt)))
  box(width: amount.share * 82%, height: 2.2mm, fill: colour)
}
#let bars(tile) = if tile.bars.len() > 0 {
  set par(leading: 2pt, spacing: 0pt)
  set text(least)
  block(below: 5pt, strong(tile.caption))
  grid(columns: (27mm, 1fr), row-gutter: 4pt, column-gutter: 3pt, align: (right + horizon, horizon), ..tile.bars.map(each => (
    each.label,
    block(width: 100%, {
      bar(each.value, main-colour)
      if each.casual != none { linebreak(); bar(each.casual, casual-colour) }
      if each.reference != none {
        let height = if each.casual == none { 3.4mm } else { 6.4mm }
        place(top + left, dx: 7mm + each.reference.share * 82%, dy: -0.6mm, line(angle: 90deg, length: height, stroke: 0.9pt + ink))
      }
    }),
  )).flatten())
  let key(colour, name, width: 2.5mm) = box[#box(width: width, height: 2mm, fill: colour) #name #h(4pt)]
  block(above: 5pt, text(fill: muted, {
    if tile.level != "" { key(main-colour, tile.level + " play") }
    if tile.has_casual { key(casual-colour, "casual play") }
    if tile.has_reference { key(ink, tile.reference, width: 0.9pt) }
  }))
}
#let scorecard(game) = {
  let card = game.scorecard
  block(below: 0.5em, small(report.title))
  heading(game.title)
  partial-notice
  doubt(game)
  for tile in card.tiles {
    block(above: 7pt, below: 7pt, sticky: true, line(length: 100%, stroke: 0.5pt + rule))
    block(breakable: false, above: 0pt, below: 9pt, grid(columns: (1fr, ..if tile.bars.len() > 0 { (80mm,) }), column-gutter: 7mm, {
      block(below: 0.8em, text(13pt, weight: "bold")[#tile.topic#if tile.verdict != "" [: #text(fill: tones.at(tile.tone), tile.verdict)]])
      [#told(tile.line) #page-of(tile.stem)]
    }, bars(tile)))
  }
  if card.changes.len() > 0 or card.no_changes != "" {
    block(fill: stripe, inset: 9pt, radius: 3pt, width: 100%, breakable: card.changes.len() > 6, {
      block(below: 0.8em, sticky: true, text(12pt, weight: "bold")[The changes that we recommend])
      set text(9pt)
      let today(change) = if change.today != "" [\ #text(fill: muted)[Today: #change.today] \ ]
      let told(change) = [*#change.sentence* #today(change) #change.effect #page-of(change.stem)]
      if card.changes.len() > 0 { enum(spacing: 0.9em, ..card.changes.map(told)) } else { card.no_changes }
      card.note
    })
  }
  guide(game)
}

#let contents(game) = block(above: 1.4em, breakable: false, {
  strong[Contents]
  list(marker: none, spacing: 0.6em, ..game.pages.map(each => [#each.question #page-of(each.stem)]))
})

#let listing((headings, lines, is_long, shares, ..)) = {
  set text(least)
  set table.cell(breakable: false)
  table(
    columns: if shares.len() > 0 { shares.map(share => share * 1fr) } else { headings.len() },
    stroke: none, inset: (x: 3.5pt, y: if is_long { 2.5pt } else { 4pt }), align: (_, y) => if y == 0 { bottom } else { top },
    fill: (_, y) => if y > 0 and calc.even(y) { stripe },
    table.header(..headings.map(strong), table.hline(stroke: 0.5pt)),
    ..lines.flatten(),
  )
}
#let question(game, section) = {
  block(below: 0.6em, text(fill: muted, game.title))
  [#heading(level: 2, section.question) #label(section.stem)]
  doubt(game)
  block(above: 1em, below: 1.6em, text(11pt, told(section.answer)))
  // A chart keeps its size, or its words would be too small to read, unless it is taller than a whole page.
  for chart in section.charts {
    layout(page => {
      let width = calc.min(page.width, (page.height - 1mm) * chart.aspect)
      align(center, image(bytes(chart.svg), format: "svg", width: width, alt: chart.alt))
    })
  }
  list(..section.findings.map(told))
  if section.advice != "" {
    block(above: 1.2em, fill: stripe, inset: 8pt, radius: 3pt, width: 100%, breakable: false)[*What to do.* #section.advice]
  }
  if section.terms.len() > 0 { aside(for (word, meaning) in section.terms { par[*#word:* #meaning] }) }
  if section.table != none {
    if section.caption != "" { block(sticky: true, strong(section.caption)) }
    listing(section.table)
  }
}

#if only-scorecard != none {
  set page(height: auto, margin: 10mm, footer: none)
  scorecard(report.games.at(int(only-scorecard)))
} else {
  for game in report.games {
    if game.scorecard != none {
      pagebreak(weak: true)
      scorecard(game)
      contents(game)
    }
    for (index, section) in game.pages.enumerate() {
      pagebreak(weak: true)
      let opens-the-game = index == 0 and game.scorecard == none
      if opens-the-game {
        place(hide(heading(game.title)))
        partial-notice
      }
      question(game, section)
      if opens-the-game { guide(game) }
    }
  }

  pagebreak()
  set text(least)
  show heading: set text(14pt)
  heading[How this report was made]
  let pairs(facts) = grid(columns: (34mm, 1fr), gutter: 0.75em, ..facts.map(((name, value)) => (strong(name), value)).flatten())
  pairs(report.facts)
  for game in report.games {
    block(above: 1.6em, sticky: true, text(11pt, weight: "bold", game.title))
    pairs((..game.methods, ..game.facts))
    if game.commands.len() > 0 { list(..game.commands) }
  }
}
