"use strict";

// A cell that begins with a number sorts by it. Words come after numbers, and blanks last.
function compareCells(first, second, direction) {
  const [one, other] = [first, second].map((text) => parseFloat(text.replaceAll(",", "")));
  if (!first || !second) return !first - !second;
  if (isNaN(one) !== isNaN(other)) return isNaN(one) - isNaN(other);
  return direction * (isNaN(one) ? first.localeCompare(second) : one - other);
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const each of heading.parentElement.children) each.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const body = heading.closest("table").tBodies[0];
    const text = (row) => row.cells[heading.cellIndex].textContent.trim();
    body.append(...[...body.rows].sort((one, other) => compareCells(text(one), text(other), direction)));
  });
}

// Without scripts, as in a mail program's preview, a replay is shown whole.
for (const replay of document.querySelectorAll(".replay")) {
  const slider = replay.querySelector("input");
  const show = () => {
    replay.querySelectorAll(".step").forEach((step, index) => (step.hidden = index !== slider.valueAsNumber));
  };
  for (const button of replay.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      slider.valueAsNumber += Number(button.dataset.step);
      show();
    });
  }
  slider.addEventListener("input", show);
  replay.querySelector(".controls").hidden = false;
  show();
}

for (const box of document.querySelectorAll(".listing input")) {
  box.hidden = false;
  box.addEventListener("input", () => {
    const wanted = box.value.trim().toLowerCase();
    for (const row of box.parentElement.querySelectorAll("tbody tr")) {
      row.classList.toggle("unmatched", !row.textContent.toLowerCase().includes(wanted));
    }
  });
}

// On a phone the contents would fill the first screen, which belongs to the scorecard.
if (matchMedia("(max-width: 44rem)").matches) {
  for (const contents of document.querySelectorAll("nav details")) contents.open = false;
}

// A link to a replay opens it.
function openLinkedReplay() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.matches(".replay")) target.open = true;
}
addEventListener("hashchange", openLinkedReplay);
openLinkedReplay();
