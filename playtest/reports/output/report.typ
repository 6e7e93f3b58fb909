// The report's layout. Everything shown comes from report.json as plain strings, so no user's text is run as code.
#let report = json("report.json")
#let only-scorecard = sys.inputs.at("scorecard", default: none)
#let (ink, muted, rule, stripe) = (rgb("#1a1a1a"), rgb("#555555"), rgb("#d5d9de"), rgb("#f2f4f6"))
#let (main-colour, casual-colour) = (rgb("#0072B2"), rgb("#E69F00"))
#let badges = ("holds": rgb("#dcefe7"), "depends on who plays": rgb("#fbe3d0"))
#let tones = (good: rgb("#00704f"), bad: rgb("#b4400a"), plain: ink)

#set document(title: report.title)
#set text(font: report.fonts, size: 9.5pt, fill: ink, lang: "en", hyphenate: false)
#set smartquote(enabled: false)
#set list(spacing: 0.85em)
#set page(paper: "a4", margin: (x: 16mm, top: 16mm, bottom: 19mm), footer: context text(8pt, fill: muted)[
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

#let small(body) = text(8pt, fill: muted, body)
#let badge(status) = if status != "" {
  box(fill: badges.at(status, default: rgb("#e9edf1")), inset: (x: 3pt), outset: (y: 2pt), radius: 2pt, text(7.5pt, status))
}
// Where tables give each skill level, only a disagreement is spelt out.
#let told(finding) = [#finding.text #badge(finding.status) #if not report.brief or finding.status == "depends on who plays" { small(finding.because) }]
#let page-of(stem) = if only-scorecard == none {
  context for found in query(label(stem)) { link(found.location(), small[page~#found.location().page()]) }
}
#let partial-notice = if report.partial {
  block(fill: rgb("#fbe3d0"), inset: 8pt, width: 100%)[*Partial result.* The run was interrupted, and only the finished questions are here.]
}
#let doubt(game) = if game.doubt != "" { block(fill: rgb("#fbe3d0"), inset: 8pt, width: 100%, game.doubt) }

#let bar(amount, colour) = if amount != none {
  box(width: 4.5mm, align(right, text(6.5pt, amount.text) + h(2pt)))
  box(width: amount.share * 86%, height: 2.1mm, fill: colour)
}
#let bars(tile) = if tile.bars.len() > 0 {
  set par(leading: 1.2pt, spacing: 0pt)
  block(below: 5pt, text(7.5pt, weight: "bold", tile.caption))
  grid(columns: (25mm, 1fr), row-gutter: 4pt, column-gutter: 3pt, align: (right + horizon, horizon), ..tile.bars.map(each => (
    text(7pt, each.label),
    block(width: 100%, {
      bar(each.value, main-colour)
      if each.casual != none { linebreak(); bar(each.casual, casual-colour) }
      if each.reference != none {
        let height = if each.casual == none { 3.3mm } else { 6mm }
        place(top + left, dx: 4.5mm + each.reference.share * 86%, dy: -0.6mm, line(angle: 90deg, length: height, stroke: 0.9pt + ink))
      }
    }),
  )).flatten())
  let key(colour, name, width: 2.5mm) = [#box(width: width, height: 2mm, fill: colour) #name #h(5pt)]
  block(above: 5pt, text(6.5pt, fill: muted, {
    if tile.level != "" { key(main-colour, tile.level + " play") }
    if tile.has_casual { key(casual-colour, "casual play") }
    if tile.has_reference { key(ink, tile.reference, width: 0.9pt) }
  }))
}
#let scorecard(game, gap: v(2.5pt)) = {
  let card = game.scorecard
  block(below: 0.5em, small(report.title))
  heading(game.title)
  partial-notice
  doubt(game)
  for tile in card.tiles {
    gap
    block(above: 6pt, below: 6pt, line(length: 100%, stroke: 0.5pt + rule))
    gap
    block(breakable: false, spacing: 0pt, grid(columns: (1fr, ..if tile.bars.len() > 0 { (80mm,) }), column-gutter: 7mm, {
      block(below: 0.8em, text(13pt, weight: "bold")[#tile.topic#if tile.verdict != "" [: #text(fill: tones.at(tile.tone), tile.verdict)]])
      [#tile.text #page-of(tile.stem)]
    }, bars(tile)))
  }
  gap
  v(4pt)
  gap
  if card.changes.len() > 0 or card.no_changes != "" {
    block(fill: stripe, inset: 9pt, radius: 3pt, width: 100%, {
      block(below: 0.8em, text(12pt, weight: "bold")[The changes that we recommend])
      set text(9pt)
      let told(change) = [*#change.sentence* #change.effect #page-of(change.stem)]
      if card.changes.len() > 0 { enum(spacing: 0.9em, ..card.changes.map(told)) } else { card.no_changes }
    })
  }
  small(card.note)
}

#let listing((headings, ..lines)) = {
  let is_long = lines.len() > 40
  let is_wordy(index) = lines.any(line => line.at(index).len() > 45)
  let indices = range(headings.len())
  set text(if is_long { 6.5pt } else { 8.5pt })
  table(
    columns: indices.map(index => if is_wordy(index) { 3fr } else if indices.any(is_wordy) and headings.at(index).len() > 14 { 1fr } else { auto }),
    stroke: none, inset: (x: 4.5pt, y: if is_long { 2.15pt } else { 4pt }), align: (_, y) => if y == 0 { bottom } else { top },
    fill: (_, y) => if y > 0 and calc.even(y) { stripe },
    table.header(..headings.map(strong), table.hline(stroke: 0.5pt)),
    ..lines.flatten(),
  )
}
#let question(game, section) = {
  let opening = {
    block(below: 0.6em, text(fill: muted, game.title))
    [#heading(level: 2, section.question) #label(section.stem)]
    doubt(game)
    block(above: 1em, below: 1.6em, text(11pt, told(section.answer)))
  }
  let words = {
    if section.listing.len() > 0 { listing(section.listing) }
    list(..section.findings.map(told))
    if section.advice != "" {
      block(above: 1.2em, fill: stripe, inset: 8pt, radius: 3pt, width: 100%, breakable: false)[*What to do.* #section.advice]
    }
  }
  opening
  for chart in section.charts {
    // A chart shrinks, down to a limit, to keep its findings on its page, and as far as it must to fit under its answer.
    layout(page => {
      let (above, below) = (opening, words).map(part => measure(block(width: page.width, part)).height)
      let tallest = page.height - above - 16mm
      let room = tallest - if section.charts.len() == 1 { below } else { 0mm }
      let width = calc.min(page.width, tallest * chart.aspect, calc.max(room * chart.aspect, page.width * 0.7))
      align(center, image(bytes(chart.svg), format: "svg", width: width, alt: chart.alt))
    })
  }
  words
}

#if only-scorecard != none {
  set page(height: auto, margin: 10mm, footer: none)
  scorecard(report.games.at(int(only-scorecard)))
} else {
  for game in report.games {
    if game.scorecard != none {
      pagebreak(weak: true)
      // It spreads out to fill its page, or shrinks to fit on it.
      layout(page => {
        let share = page.height / measure(block(width: page.width, scorecard(game))).height
        if share >= 1 {
          block(height: page.height, scorecard(game, gap: v(1fr)))
        } else {
          scale(share * 99%, reflow: true, block(width: page.width / share, scorecard(game)))
        }
      })
    }
    for (index, section) in game.pages.enumerate() {
      pagebreak(weak: true)
      if index == 0 and game.scorecard == none {
        place(hide(heading(game.title)))
        partial-notice
      }
      question(game, section)
    }
  }

  pagebreak()
  set text(8pt)
  show heading: set text(14pt)
  heading[How this report was made]
  let pairs(facts) = grid(columns: (34mm, 1fr), gutter: 0.75em, ..facts.map(((name, value)) => (strong(name), value)).flatten())
  pairs((("How to read it", report.guide), ..report.facts))
  for game in report.games {
    block(above: 1.6em, sticky: true, text(11pt, weight: "bold", game.title))
    pairs((..game.methods, ..game.facts))
    if game.commands.len() > 0 { list(..game.commands) }
  }
}
