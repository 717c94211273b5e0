const review = JSON.parse(byId("review").textContent);
const { positions, turning_points: mistakes, grid } = review;
const lastMove = positions.length - 1;
const CHART = { width: 520, height: 190, left: 36, right: 508, top: 10, bottom: 166 };

// A depth above 0 shows so many moves of the variation that replaces `move`.
const view = { move: 0, depth: 0 };

const mistakeAt = (move) => mistakes.find((mistake) => mistake.move === move);
const variation = () => (view.depth ? mistakeAt(view.move).variation.slice(0, view.depth) : []);

const stones = () => stonesAfter([...positions.slice(0, view.move + (view.depth ? 0 : 1)), ...variation()]);

function drawOwnership(svg, board) {
  [...positions[view.move].ownership].forEach((step, point) => {
    const [x, y, share] = [point % grid.columns.length, Math.floor(point / grid.columns.length), step / 4 - 1];
    const [owner, side] = [share > 0 ? "Black" : "White", 0.42 * Math.abs(share)];
    if (!share || board.get(`${x},${y}`)?.color === owner) return;
    const square = { x: x - side / 2, y: y - side / 2, width: side, height: side };
    add(svg, "rect", { ...square, class: "owner", fill: STONE[owner], opacity: 0.8 });
  });
}

function drawPosition() {
  const [svg, board] = [byId("board"), stones()];
  drawBoard(svg, grid, board.values());
  if (view.depth) {
    const numbered = new Map(variation().map(({ at }, index) => [`${at}`, index + 1]));
    for (const [place, number] of numbered) {
      const { x, y, color } = board.get(place) ?? {};
      if (color) add(svg, "text", { x, y, class: "number", fill: INK[color], "font-size": 0.55 }, number);
    }
    return;
  }
  if (byId("ownership").checked) drawOwnership(svg, board);
  const [{ at, color }, mistake] = [positions[view.move], mistakeAt(view.move)];
  if (at) drawRing(svg, at, 0.25, mistake ? "#e53935" : INK[color], "played");
  if (mistake?.variation[0].at) drawRing(svg, mistake.variation[0].at, 0.4, "#0a8f3c", "suggested");
}

function drawChart() {
  const [svg, { width, height, left, right, top, bottom }, widest] = [byId("chart"), CHART, review.widest_lead];
  const x = (move) => left + ((right - left) * move) / Math.max(lastMove, 1);
  const y = (lead) => top + ((bottom - top) * (widest - lead)) / (2 * widest);
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  for (const lead of [-widest, 0, widest]) {
    add(svg, "path", { d: `M${left} ${y(lead)}H${right}`, stroke: lead ? "#ddd" : "#888" });
    add(svg, "text", { x: left - 5, y: y(lead) + 5, "text-anchor": "end" }, lead);
  }
  const tickMoves = lastMove > 100 ? 50 * Math.ceil(lastMove / 400) : 10;
  for (let move = 0; move <= lastMove; move += tickMoves) {
    add(svg, "text", { x: x(move), y: height - 4, "text-anchor": "middle" }, move);
  }
  const points = positions.map(({ move, lead }) => `${x(move)},${y(lead)}`).join(" ");
  add(svg, "polyline", { points, fill: "none", stroke: "#1f5fa8", "stroke-width": 2 });
  add(svg, "path", { id: "cursor", d: `M${x(view.move)} ${top}V${bottom}`, stroke: "#222" });
  for (const { move, color } of mistakes) {
    const dot = { cx: x(move), cy: y(positions[move].lead), r: 4.5 };
    add(svg, "circle", { ...dot, fill: STONE[color], stroke: "#e53935", "stroke-width": 2 });
  }
}

function status() {
  const [{ color, played, points_lost: lost, standing }, mistake] = [positions[view.move], mistakeAt(view.move)];
  if (view.depth) return `In place of move ${view.move}: ${mistake.continuation.slice(0, view.depth).join(" ")}`;
  if (!played) return `Start. ${standing}.`;
  const loss = lost >= 0.05 ? ` It loses ${lost.toFixed(1)} points.` : "";
  const better = mistake ? ` Better: ${mistake.suggested}.` : "";
  return `Move ${view.move}: ${color} ${played}. ${standing}.${loss}${better}`;
}

function show(move, depth = 0) {
  view.move = Math.max(0, Math.min(lastMove, move));
  view.depth = Math.max(0, Math.min(mistakeAt(view.move)?.variation.length ?? 0, depth));
  drawPosition();
  drawChart();
  byId("status").textContent = status();
  byId("comment").textContent = view.depth ? "" : positions[view.move].comment;
  mistakes.forEach(({ move }, index) => {
    [...byId("mistakes").children[index].children].forEach((button, column) => {
      button.setAttribute("aria-current", move === view.move && column === Math.sign(view.depth));
    });
  });
}

const step = (by) => (view.depth ? show(view.move, view.depth + by) : show(view.move + by));

function listMistakes() {
  if (!mistakes.length) add(byId("mistakes"), "li", {}, "None found.");
  for (const { move, color, played, points_lost: lost, suggested } of mistakes) {
    const item = add(byId("mistakes"), "li");
    add(item, "button", {}, `${move}. ${color} ${played} loses ${lost.toFixed(1)}`).onclick = () => show(move);
    add(item, "button", {}, `Better: ${suggested}`).onclick = () => show(move, Infinity);
  }
}

function listLosses() {
  byId("phases").hidden = !review.players.length;
  const heading = add(byId("losses"), "tr");
  for (const name of ["", ...review.phases]) add(heading, "th", {}, name);
  for (const { color, name, losses } of review.players) {
    const row = add(byId("losses"), "tr");
    add(row, "th", {}, name ? `${name} (${color})` : color);
    for (const { moves, points } of losses) {
      add(row, "td", {}, moves ? `${points.toFixed(1)} (${(points / moves).toFixed(1)})` : "-");
    }
  }
}

const KEYS = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  ArrowUp: () => show(mistakes.findLast(({ move }) => move < view.move)?.move ?? view.move),
  ArrowDown: () => show(mistakes.find(({ move }) => move > view.move)?.move ?? view.move),
  Home: () => show(0),
  End: () => show(lastMove),
  Escape: () => show(view.move),
  v: () => show(view.move, view.depth ? 0 : Infinity),
  o: () => byId("ownership").click(),
};
document.onkeydown = (event) => {
  const action = KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  action();
};
for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", forward: "ArrowRight", last: "End" })) {
  byId(id).onclick = KEYS[key];
}
byId("ownership").onchange = () => show(view.move, view.depth);
byId("board").onclick = (event) => {
  const { x, y } = pointOf(event);
  const stone = stones().get(`${Math.round(x)},${Math.round(y)}`);
  if (stone?.color && !view.depth) show(stone.move);
  else step(1);
};
byId("chart").onpointerdown = byId("chart").onpointermove = (event) => {
  if (event.buttons) show(Math.round(((pointOf(event).x - CHART.left) / (CHART.right - CHART.left)) * lastMove));
};

document.title = byId("title").textContent = review.title;
byId("place").textContent = review.place;
listMistakes();
listLosses();
// A link can name a move, as in review.html#120.
(window.onhashchange = () => show(parseInt(location.hash.slice(1)) || 0))();
