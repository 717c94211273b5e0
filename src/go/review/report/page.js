const review = JSON.parse(byId("review").textContent);
const { positions, turning_points: mistakes, grid } = review;
const lastMove = positions.length - 1;
const CHART = { width: 520, height: 190, left: 36, right: 508, top: 10, bottom: 166 };
// A tap on the chart goes to a mistake's dot within this many pixels.
const SNAP_PIXELS = 22;

// A depth above 0 shows so many moves of the variation that replaces `move`.
const view = { move: 0, depth: 0 };
// In the quiz, the move that was tried in place of each mistake.
const tries = new Map();

const mistakeAt = (move) => mistakes.find((mistake) => mistake.move === move);
const variation = () => (view.depth ? mistakeAt(view.move).variation.slice(0, view.depth) : []);
const isSecret = (move) => byId("quiz").checked && Boolean(mistakeAt(move)) && !tries.has(move);
const stones = () => {
  const isBefore = view.depth || isSecret(view.move);
  return stonesAfter([...positions.slice(0, view.move + (isBefore ? 0 : 1)), ...variation()]);
};
// The best moves near an open question would give its answer away.
const bestMoves = () => {
  const isNear = ({ move, moves }) => isSecret(move) && view.move >= moves[0] - 3 && view.move <= moves.at(-1) + 2;
  return byId("best").checked && !mistakes.some(isNear) ? positions[view.move].best_moves : [];
};

const nameOf = (x, y) => `${grid.columns[x]}${grid.rows - y}`;
function placeOf(name) {
  const [, column, row] = name.match(/^(\D+)(\d+)$/) ?? [];
  return column ? [grid.columns.indexOf(column), grid.rows - row] : null;
}

function drawOwnership(svg, board) {
  [...positions[view.move].ownership].forEach((step, point) => {
    const [x, y, share] = [point % grid.columns.length, Math.floor(point / grid.columns.length), step / 4 - 1];
    const [owner, side] = [share > 0 ? "Black" : "White", 0.42 * Math.abs(share)];
    if (!share || board.get(`${x},${y}`)?.color === owner) return;
    const square = { x: x - side / 2, y: y - side / 2, width: side, height: side };
    add(svg, "rect", { ...square, class: "owner", fill: STONE[owner], opacity: 0.8 });
  });
}

function drawLabel(svg, board, [x, y], text, kind) {
  const color = board.get(`${x},${y}`)?.color;
  if (!color) add(svg, "circle", { cx: x, cy: y, r: 0.36, fill: kind === "best" ? "#a9d1ff" : "#e3be78" });
  const size = Math.min(0.55, 1.3 / [...String(text)].length);
  add(svg, "text", { x, y, class: kind, fill: INK[color] ?? "#111", "font-size": size }, text);
}

function drawMistake(svg, board, mistake) {
  const standing = mistake.stones_at_stake.map(placeOf).filter((at) => board.get(`${at}`)?.color);
  for (const at of standing) drawRing(svg, at, 0.42, "#ff8f00", "at-stake");
  if (!view.depth && mistake.variation[0].at) drawRing(svg, mistake.variation[0].at, 0.44, "#0a8f3c", "suggested");
}

function drawPosition() {
  const [svg, board, mistake] = [byId("board"), stones(), mistakeAt(view.move)];
  drawBoard(svg, grid, board.values());
  const isQuestion = isSecret(view.move);
  const { at, color, marks } = positions[view.move - isQuestion];
  if (view.depth) {
    for (const [place, number] of new Map(variation().map(({ at }, index) => [`${at}`, index + 1]))) {
      const { x, y, color } = board.get(place) ?? {};
      if (color) drawLabel(svg, board, [x, y], number, "number");
    }
  } else {
    if (byId("ownership").checked && !isQuestion) drawOwnership(svg, board);
    if (at) drawRing(svg, at, 0.25, mistake && !isQuestion ? "#e53935" : INK[color], "played");
    if (isQuestion) return;
    bestMoves().map(placeOf).forEach((place, rank) => place && drawLabel(svg, board, place, rank + 1, "best"));
    const isOnBoard = ([[x, y]]) => x < grid.columns.length && y < grid.rows;
    for (const [place, text] of marks.filter(isOnBoard)) drawLabel(svg, board, place, text, "label");
  }
  if (mistake) drawMistake(svg, board, mistake);
}

const chartX = (move) => CHART.left + ((CHART.right - CHART.left) * move) / Math.max(lastMove, 1);

function drawChart() {
  const [svg, { width, height, left, right, top, bottom }, widest] = [byId("chart"), CHART, review.widest_lead];
  const y = (lead) => top + ((bottom - top) * (widest - lead)) / (2 * widest);
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  for (const lead of [-widest, 0, widest]) {
    add(svg, "path", { d: `M${left} ${y(lead)}H${right}`, stroke: lead ? "#ddd" : "#888" });
    add(svg, "text", { x: left - 5, y: y(lead) + 5, "text-anchor": "end" }, lead);
  }
  const tickMoves = lastMove > 100 ? 50 * Math.ceil(lastMove / 400) : 10;
  for (let move = 0; move <= lastMove; move += tickMoves) {
    add(svg, "text", { x: chartX(move), y: height - 4, "text-anchor": "middle" }, move);
  }
  const points = positions.map(({ move, lead }) => `${chartX(move)},${y(lead)}`).join(" ");
  add(svg, "polyline", { points, fill: "none", stroke: "#1f5fa8", "stroke-width": 2 });
  add(svg, "path", { id: "cursor", d: `M${chartX(view.move)} ${top}V${bottom}`, stroke: "#222" });
  for (const { move, color } of mistakes) {
    const dot = { cx: chartX(move), cy: y(positions[move].lead), r: 6 };
    add(svg, "circle", { ...dot, fill: STONE[color], stroke: "#e53935", "stroke-width": 2 });
  }
}

function verdict({ move, played, suggested }) {
  const tried = tries.get(move);
  if (!tried || !byId("quiz").checked) return "";
  if (tried === suggested) return `${tried} is right. `;
  if (tried === played) return `${tried} is the mistake of the game. `;
  return `${tried} is ${positions[move - 1].best_moves.includes(tried) ? "" : "not "}among the three best. `;
}

function status() {
  const [{ color, played, points_lost: lost, standing }, mistake] = [positions[view.move], mistakeAt(view.move)];
  if (isSecret(view.move)) return `Move ${view.move}: ${color} went wrong here. Try a better move on the board.`;
  if (view.depth) {
    const shown = `${mistake.continuation.slice(0, view.depth).join(" ")} (${view.depth} of ${mistake.variation.length})`;
    return `In place of move ${view.move}: ${shown}`;
  }
  const best = bestMoves().length ? ` Best next: ${bestMoves().join(", ")}.` : "";
  if (!played) return `Start. ${standing}.${best}`;
  const loss = lost >= 0.05 ? ` It loses ${lost.toFixed(1)} points.` : "";
  const better = mistake ? ` Better: ${mistake.suggested}.${mistake.lesson ? ` ${mistake.lesson}.` : ""}` : "";
  return `${mistake ? verdict(mistake) : ""}Move ${view.move}: ${color} ${played}. ${standing}.${loss}${better}${best}`;
}

const earlierMistake = () => mistakes.findLast(({ move }) => move < view.move)?.move;
const laterMistake = () => mistakes.find(({ move }) => move > view.move)?.move;

function updateButtons() {
  const isAtEnd = view.depth ? view.depth === mistakeAt(view.move).variation.length : view.move === lastMove;
  const isOff = { forward: isAtEnd, leave: !view.depth, earlier: !earlierMistake(), later: !laterMistake() };
  for (const [id, disabled] of Object.entries(isOff)) byId(id).disabled = disabled;
  mistakes.forEach(({ move, moves, color, played, points_lost: lost, suggested }, index) => {
    const buttons = [...byId("mistakes").children[index].children];
    const span = moves.length > 1 ? ` (moves ${moves[0]} to ${moves.at(-1)})` : "";
    buttons[0].textContent = `${move}. ${color} ${played} loses ${lost.toFixed(1)}${span}`;
    buttons[1].textContent = isSecret(move) ? "Try it" : `Better: ${suggested}`;
    buttons.forEach((it, column) => it.setAttribute("aria-current", move === view.move && column === Math.sign(view.depth)));
  });
}

// The address is as in review.html#120, #120&variation=2 or #120&quiz.
function writeAddress() {
  const parts = [view.move, view.depth && `variation=${view.depth}`, byId("quiz").checked && "quiz"];
  try {
    history.replaceState(null, "", `#${parts.filter((part, index) => part || !index).join("&")}`);
  } catch {
    // Safari refuses after a hundred changes in a short time, as when a key is held.
  }
}

function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  byId("quiz").checked = fields.has("quiz");
  show(parseInt(location.hash.slice(1)) || 0, parseInt(fields.get("variation")) || 0);
}

function show(move = view.move, depth = 0) {
  view.move = Math.max(0, Math.min(lastMove, move));
  view.depth = isSecret(view.move) ? 0 : Math.max(0, Math.min(mistakeAt(view.move)?.variation.length ?? 0, depth));
  drawPosition();
  drawChart();
  byId("status").textContent = status();
  byId("comment").textContent = view.depth || isSecret(view.move) ? "" : positions[view.move].comment;
  byId("caption").scrollTop = 0;
  updateButtons();
  writeAddress();
}

function showOnBoard(move, depth) {
  show(move, depth);
  const { top, bottom } = byId("board").getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) byId("table").scrollIntoView();
}

const step = (by) => (view.depth ? show(view.move, view.depth + by) : show(view.move + by));

function listMistakes() {
  if (!mistakes.length) add(byId("mistakes"), "li", {}, "None is sure.");
  for (const { move } of mistakes) {
    const item = add(byId("mistakes"), "li");
    for (const depth of [0, 1]) add(item, "button").onclick = () => showOnBoard(move, depth);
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
  ArrowUp: () => show(earlierMistake()),
  ArrowDown: () => show(laterMistake()),
  Home: () => show(0),
  End: () => show(lastMove),
  Escape: () => show(),
  v: () => show(view.move, view.depth ? 0 : 1),
  o: () => byId("ownership").click(),
  b: () => byId("best").click(),
  q: () => byId("quiz").click(),
};
document.onkeydown = (event) => {
  const action = KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  action();
};
const STEP_BUTTONS = { first: "Home", back: "ArrowLeft", forward: "ArrowRight", last: "End" };
const MISTAKE_BUTTONS = { earlier: "ArrowUp", leave: "Escape", later: "ArrowDown" };
for (const [id, key] of Object.entries({ ...STEP_BUTTONS, ...MISTAKE_BUTTONS })) byId(id).onclick = KEYS[key];
byId("ownership").onchange = byId("best").onchange = () => show(view.move, view.depth);
byId("quiz").onchange = () => {
  tries.clear();
  show(byId("quiz").checked && !mistakeAt(view.move) ? (laterMistake() ?? mistakes[0]?.move) : view.move);
};
byId("board").onclick = (event) => {
  const [x, y] = [Math.round(pointOf(event).x), Math.round(pointOf(event).y)];
  const stone = stones().get(`${x},${y}`);
  if (isSecret(view.move)) {
    if (!stone?.color && grid.columns[x] && y >= 0 && y < grid.rows) tries.set(view.move, nameOf(x, y));
    show();
  } else if (stone?.color && !view.depth) show(stone.move);
  else step(1);
};

const moveAt = (event) => Math.round(((pointOf(event).x - CHART.left) / (CHART.right - CHART.left)) * lastMove);
// Only a tap or the left button makes a click, and a swipe makes none.
byId("chart").onclick = (event) => {
  const pixels = (move) => Math.abs(chartX(move) - pointOf(event).x) * byId("chart").getScreenCTM().a;
  const [nearest] = mistakes.map(({ move }) => move).sort((a, b) => pixels(a) - pixels(b));
  const reach = event.pointerType === "mouse" ? SNAP_PIXELS / 3 : SNAP_PIXELS;
  showOnBoard(nearest && pixels(nearest) <= reach ? nearest : moveAt(event));
};
byId("chart").onpointermove = (event) => {
  if (event.pointerType === "mouse" && event.buttons === 1) show(moveAt(event));
};

document.title = byId("title").textContent = review.title;
byId("place").textContent = review.place;
byId("index").hidden = !review.stored;
listMistakes();
listLosses();
readAddress();
// A browser may restore the boxes only after this script has run.
window.onhashchange = window.onpageshow = readAddress;
