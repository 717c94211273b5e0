// Draws a board as SVG, in units of one line. All text is set as text.
"use strict";
const byId = (id) => document.getElementById(id);
const STONE = { Black: "#111", White: "#fff" };
const INK = { Black: "#fff", White: "#111" };

function add(parent, name, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

/** Each point's stone after these steps, with the move that put it there. */
function stonesAfter(steps) {
  const board = new Map();
  for (const { changes, move } of steps) {
    for (const [x, y, color] of changes) board.set(`${x},${y}`, { x, y, color, move });
  }
  return board;
}

/** Replaces the content of `svg` with a grid and its stones. */
function drawBoard(svg, { columns, rows, stars }, stones) {
  const [right, bottom] = [columns.length - 1, rows - 1];
  svg.replaceChildren();
  svg.setAttribute("viewBox", `-1.3 -1.3 ${right + 2} ${bottom + 2}`);
  add(svg, "rect", { x: -1.3, y: -1.3, width: right + 2, height: bottom + 2, fill: "#e3be78" });
  const lines = columns.map((_, x) => `M${x} 0V${bottom}`);
  columns.forEach((letter, x) => add(svg, "text", { x, y: -0.88 }, letter));
  for (let y = 0; y < rows; y++) {
    lines.push(`M0 ${y}H${right}`);
    add(svg, "text", { x: -0.88, y }, rows - y);
  }
  add(svg, "path", { d: lines.join(""), stroke: "#543", "stroke-width": 0.03 });
  for (const [cx, cy] of stars) add(svg, "circle", { cx, cy, r: 0.09, fill: "#543" });
  for (const { x, y, color } of stones) {
    const outline = { stroke: "#222", "stroke-width": 0.03 };
    if (color) add(svg, "circle", { cx: x, cy: y, r: 0.47, class: `stone ${color}`, fill: STONE[color], ...outline });
  }
}

function drawRing(svg, [cx, cy], r, stroke, kind) {
  add(svg, "circle", { cx, cy, r, stroke, class: kind, fill: "none", "stroke-width": 0.09 });
}

/** Where an event is, in the units of its picture. */
function pointOf(event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(event.currentTarget.getScreenCTM().inverse());
}
