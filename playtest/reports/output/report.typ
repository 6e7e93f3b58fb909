// The report's layout. Everything shown comes from report.json as plain strings, so no user's text is run as code.
#let report = json("report.json")
#let muted = rgb("#555555")
#let tones = ("holds": rgb("#dcefe7"), "depends on who plays": rgb("#fbe3d0"))

#set document(title: report.title)
#set text(font: report.fonts, size: 9pt, fill: rgb("#1a1a1a"), lang: "en", hyphenate: false)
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
#show heading.where(level: 1): set text(13pt)
#show heading.where(level: 2): set text(14pt)

#let tag(status) = if status != "" {
  box(fill: tones.at(status, default: rgb("#e9edf1")), inset: (x: 3pt), outset: (y: 2pt), radius: 2pt, text(7.5pt, status))
}
#let told(finding) = [#finding.text #tag(finding.status) #text(8pt, fill: muted, finding.because)]
#let aside(title, body) = block(above: 1.2em, text(8pt, fill: muted)[*#title* #body])
#let listing((headings, ..lines)) = {
  let is_long = lines.len() > 40
  set text(if is_long { 6.5pt } else { 8pt })
  table(
    columns: headings.len(), stroke: none, inset: (x: 3.5pt, y: if is_long { 2.4pt } else { 3.5pt }),
    fill: (_, y) => if y > 0 and calc.even(y) { rgb("#f2f4f6") },
    table.header(..headings.map(strong), table.hline(stroke: 0.5pt)),
    ..lines.flatten(),
  )
}
#let next-step(advice) = if advice != "" { block(above: 0.7em)[*Try next:* #advice] }

#text(18pt, weight: "bold", report.title)
#if report.partial { block(fill: rgb("#fbe3d0"), inset: 8pt, width: 100%)[*Partial result.* The run was interrupted, and only the finished questions are here.] }

#if report.summary {
  place(hide(heading[Summary]))
  set text(9pt)
  for game in report.games {
    block(above: 1.3em, below: 0.8em, text(12pt, weight: "bold", game.title))
    for section in game.sections.filter(section => section.headline) {
      let finding = section.findings.first()
      block(below: 0.95em)[#link(label(section.stem))[*#section.question*] #told(finding)]
    }
    for section in game.sections { next-step(section.advice) }
  }
  aside("How to read this.", report.guide)
}

#for (number, game) in report.games.enumerate() {
  for (index, section) in game.sections.enumerate() {
    if report.summary or number + index > 0 { pagebreak() }
    if index == 0 { place(hide(heading(game.title))) }
    block(below: 0.6em, text(fill: muted, game.title))
    [#heading(level: 2, section.question) #label(section.stem)]
    let words = {
      list(..section.findings.map(told))
      if section.listing.len() > 1 { listing(section.listing) }
      next-step(section.advice)
      if section.method != "" { aside("How it was measured.", section.method) }
    }
    for chart in section.charts {
      // A chart shrinks, down to a limit, to keep its findings on its page, and as far as it must to fit under a heading.
      layout(page => {
        let below = if section.charts.len() == 1 { measure(block(width: page.width, words)).height } else { 0mm }
        let (room, tallest) = (page.height - below - 26mm, page.height - 38mm)
        let width = calc.min(page.width, tallest * chart.aspect, calc.max(room * chart.aspect, page.width * 0.7))
        align(center, image(chart.file, width: width, alt: chart.alt))
      })
    }
    words
  }
}

#pagebreak()
#set text(8pt)
= How this report was made
#if not report.summary { aside("How to read it.", report.guide) }
#let facts(pairs) = grid(columns: (27mm, 1fr), row-gutter: 0.75em, ..pairs.map(((name, value)) => (strong(name), value)).flatten())
#facts(report.facts)
#for game in report.games {
  block(above: 1.6em, sticky: true, text(11pt, weight: "bold", game.title))
  facts(game.facts)
}
