const overview = JSON.parse(byId("overview").textContent);
const COLOR = { X: "Black", O: "White" };
const MAYBE = { x: "Black", o: "White" };
const FILTERS = ["player", "first_year", "last_year", "rank", "fixed_colors"];
const [MOVES_LISTED, MOVES_DRAWN] = [9, 20];
const sizeOf = ({ columns, rows }) => `${columns.length}x${rows}`;
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// The address holds `state`. The rest is how it is edited, and what the server has said of it.
let state;
const view = { tool: "play", cursor: [3, 3], corner: null, dragged: null, answer: null, game: null, failure: "", undo: [], isStale: true };
const asked = { question: null, game: null, controller: null };

function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const grid = overview.grids.find((grid) => sizeOf(grid) === fields.get("size")) ?? overview.grids[0];
  const [width, height] = [grid.columns.length, grid.rows];
  const numbers = (name) => (fields.get(name) ?? "").split("-").map((text) => Math.max(0, parseInt(text) || 0));
  // A number stands for so many empty points.
  const written = (fields.get("points") ?? "").replace(/[^XOxo?\d]/g, "").slice(0, 4 * width * height);
  const points = written.replace(/\d+/g, (empty) => ".".repeat(Math.min(empty, width * height)));
  const region = numbers("region");
  const [left, top, right, bottom] = region;
  return {
    grid,
    points: [...points.padEnd(width * height, ".").slice(0, width * height)],
    region: region.length === 4 && left <= right && right < width && top <= bottom && bottom < height ? region : null,
    turn: fields.get("turn") === "O" ? "O" : "X",
    filters: Object.fromEntries(FILTERS.map((name) => [name, fields.get(name) ?? ""])),
    page: numbers("page")[0],
    game: numbers("game")[0],
    move: numbers("move")[0],
  };
}

function addressOf({ grid, points, region, turn, filters, page, game, move }) {
  const stones = points.join("").replace(/\.+$/, "").replace(/\.+/g, (empty) => empty.length);
  const fields = { size: sizeOf(grid), points: stones, region: region?.join("-"), turn: turn === "O" && turn, ...filters };
  return `#${new URLSearchParams(Object.entries({ ...fields, page, game, move }).filter(([, value]) => value))}`;
}

/** Changes the state. A small step, such as a move of a game, replaces the last entry of the browser's history. */
function go(changes, isSmall = false) {
  const address = addressOf({ ...state, ...changes });
  if (address !== addressOf(state)) history[isSmall ? "replaceState" : "pushState"](null, "", address);
  refresh();
}

/** Changes the question, which can be undone. */
function edit(changes, isSmall = false) {
  if (!isSmall && addressOf({ ...state, ...changes }) !== addressOf(state)) view.undo.push(state);
  go({ ...changes, page: 0, game: 0, move: 0 }, isSmall);
}

const width = () => state.grid.columns.length;
const region = () => state.region ?? [0, 0, width() - 1, state.grid.rows - 1];
const nameOf = ([x, y], { columns, rows } = state.grid) => `${columns[x]}${rows - y}`;
const isIn = ([left, top, right, bottom], [x, y]) => left <= x && x <= right && top <= y && y <= bottom;
const isOnBoard = (point) => isIn([0, 0, width() - 1, state.grid.rows - 1], point);
const between = ([x, y], [a, b]) => [Math.min(x, a), Math.min(y, b), Math.max(x, a), Math.max(y, b)];

/** The region as `stonecount find` takes it. A side that lies on the edge of the board is marked as that. */
function diagram() {
  const [left, top, right, bottom] = region();
  const rows = [];
  for (let y = top; y <= bottom; y++) {
    const points = state.points.slice(y * width() + left, y * width() + right + 1).join("");
    rows.push(`${left ? "" : "|"}${points}${right < width() - 1 ? "" : "|"}`);
  }
  return [top ? "" : "--", ...rows, bottom < state.grid.rows - 1 ? "" : "--"].join("\n").trim();
}

function question() {
  const { first_year: first, last_year: last, fixed_colors: fixed } = state.filters;
  const year = (text) => (/^\d{3,4}$/.test(text) ? text : "");
  const filters = { ...state.filters, first_year: year(first), last_year: year(last), fixed_colors: fixed && "true" };
  return new URLSearchParams(Object.entries({ diagram: diagram(), ...filters }).filter(([, value]) => value));
}

async function load(path, signal) {
  const response = await fetch(path, { signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Start stonecount explore again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function ask(path) {
  asked.controller?.abort();
  const { signal } = (asked.controller = new AbortController());
  // Another page of games leaves the moves as they are. Those of another question would be misleading.
  view.isStale = asked.question?.split("&page=")[0] !== path.split("&page=")[0];
  asked.question = path;
  byId("results").setAttribute("aria-busy", true);
  const result = await load(path, signal).catch((error) => error);
  if (signal.aborted) return;
  [view.answer, view.failure] = result instanceof Error ? [null, result.message] : [result, ""];
  if (view.failure) asked.question = null;
  view.isStale = false;
  byId("results").setAttribute("aria-busy", false);
  showAnswer();
  draw();
}

async function openGame(number) {
  [asked.game, view.game] = [number, null];
  const result = number ? await load(`games/${number}`).catch((error) => error) : null;
  if (asked.game !== number) return;
  if (result instanceof Error) byId("advice").textContent = result.message;
  else view.game = result;
  draw();
}

function refresh() {
  state = readAddress();
  view.corner = null;
  for (const name of FILTERS) {
    const field = byId("filters").elements[name];
    if (field.type === "checkbox") field.checked = Boolean(state.filters[name]);
    else if (field.value !== state.filters[name]) field.value = state.filters[name];
  }
  byId("size").value = sizeOf(state.grid);
  byId("download").href = `matches.sgf?${question()}`;
  const path = `matches?${question()}&page=${state.page}`;
  if (path !== asked.question) ask(path);
  if (state.game !== asked.game) openGame(state.game);
  draw();
}

/** The moves that came next, at their places on the board, the most frequent first. */
function continuations() {
  const [left, top] = region();
  const moves = view.isStale ? [] : (view.answer?.continuations ?? []);
  return moves.map((move) => ({ ...move, at: [left + move.column, top + move.row] })).sort((a, b) => b.games - a.games);
}

const percent = (rate) => (rate === null ? "-" : `${Math.round(100 * rate)}%`);
const years = ({ first_year: first, last_year: last }) => (first === last ? `${first ?? ""}` : `${first}–${last}`);
const player = (name, rank) => [name ?? "Unknown", rank].filter(Boolean).join(" ");
const players = (game) => `${player(game.black_player, game.black_rank)} – ${player(game.white_player, game.white_rank)}`;
const details = (game) => [game.result, game.date, game.event ?? game.file].filter(Boolean).join(", ");

function advice() {
  const isEmpty = state.points.every((symbol) => symbol === ".");
  const isFiltered = FILTERS.some((name) => state.filters[name]);
  if (view.failure) return view.failure;
  if (view.answer.games) return isEmpty ? "Place a stone or pick a move. To search a part of the board, mark a region." : "";
  const wider = state.region ? "Make the region smaller, or set wildcards" : "Mark a region around the stones that matter";
  return `${wider}; or undo the last change${isFiltered ? ", or clear the filters" : ""}.`;
}

function showAnswer() {
  const { games = 0, listed = [] } = view.answer ?? {};
  const found = games ? [count(games, "game"), years(view.answer)].filter(Boolean).join(", ") : "No game matches";
  byId("status").textContent = view.failure ? "No answer" : found;
  byId("advice").textContent = advice();
  byId("results").hidden = !games;
  byId("moves").replaceChildren();
  continuations().slice(0, MOVES_LISTED).forEach((move, index) => {
    if (!index) {
      const heading = add(byId("moves"), "tr");
      for (const name of ["Next", "Games", "At once", "Won", "Years"]) add(heading, "th", {}, name);
    }
    const row = add(byId("moves"), "tr");
    const button = add(add(row, "td"), "button", { "aria-label": `Play ${move.color} ${nameOf(move.at)}` });
    add(button, "span", { class: `dot ${move.color}` });
    button.append(` ${nameOf(move.at)}`);
    button.onclick = () => playContinuation(move);
    for (const text of [move.games.toLocaleString("en"), percent(move.at_once / move.games), percent(move.win_rate), years(move)]) {
      add(row, "td", {}, text);
    }
  });
  const first = state.page * overview.games_a_page;
  byId("range").textContent = listed.length ? `${first + 1}–${first + listed.length}` : "";
  byId("previous").disabled = !state.page;
  byId("next").disabled = first + listed.length >= games;
  byId("games").replaceChildren();
  for (const game of listed) {
    const button = add(add(byId("games"), "li"), "button", { "data-case": game.case }, `${players(game)} `);
    add(button, "small", {}, `${details(game)}; move ${game.move}`);
    button.onclick = () => {
      go({ game: game.case, move: game.move });
      byId("board").scrollIntoView({ block: "nearest" });
    };
  }
}

function drawRegion(svg, [left, top, right, bottom], { columns, rows }) {
  const box = (x, y, a, b) => `M${x} ${y}H${a}V${b}H${x}Z`;
  const inner = box(left - 0.5, top - 0.5, right + 0.5, bottom + 0.5);
  const outside = box(-0.5, -0.5, columns.length - 0.5, rows - 0.5) + inner;
  add(svg, "path", { d: outside, fill: "#fff", opacity: view.game ? 0.25 : 0.55, "fill-rule": "evenodd" });
  add(svg, "path", { d: inner, class: "region", fill: "none", stroke: "#1f5fa8", "stroke-width": 0.07 });
}

function drawGame(svg) {
  const { grid, positions } = view.game;
  const move = Math.min(state.move, positions.length - 1);
  const [{ at, color }, match] = [positions[move], view.answer?.listed.find((game) => game.case === state.game)];
  drawBoard(svg, grid, stonesAfter(positions.slice(0, move + 1)).values());
  if (match) drawRegion(svg, match.corners.flat(), grid);
  if (at) drawRing(svg, at, 0.25, INK[color], "played");
  const played = move ? `Move ${move} of ${positions.length - 1}: ${color} ${at ? nameOf(at, grid) : "passes"}` : "Start";
  byId("caption").textContent = `${played}. ${players(view.game)}. ${details(view.game)}`;
}

function drawQuestion(svg) {
  const points = state.points.map((symbol, index) => ({ x: index % width(), y: Math.floor(index / width()), symbol }));
  drawBoard(svg, state.grid, points.map((point) => ({ ...point, color: COLOR[point.symbol] })));
  for (const { x, y, symbol } of points.filter(({ symbol }) => "xo?".includes(symbol))) {
    add(svg, "circle", { cx: x, cy: y, r: 0.36, class: "wildcard", fill: STONE[MAYBE[symbol]] ?? "#e3be78", opacity: 0.85 });
    add(svg, "text", { x, y, "font-size": 0.6, fill: INK[MAYBE[symbol]] ?? "#111" }, "?");
  }
  const marked = view.dragged ?? (view.corner ? between(view.corner, view.corner) : state.region);
  if (marked) drawRegion(svg, marked, state.grid);
  const moves = continuations().filter((move, index, all) => index === all.findIndex(({ point }) => point === move.point));
  moves.slice(0, MOVES_DRAWN).forEach(({ at: [x, y], color, games, win_rate: rate }, index) => {
    const mark = add(svg, "g", { class: "continuation", "font-size": 0.33 });
    const fill = color === "Black" ? "#9cc3f0" : "#e9f7df";
    add(mark, "circle", { cx: x, cy: y, r: 0.48, fill, stroke: STONE[color], "stroke-width": index ? 0.04 : 0.1 });
    add(mark, "text", { x, y: y - 0.16 }, games < 1000 ? games : `${(games / 1000).toFixed(games < 9950 ? 1 : 0)}k`);
    add(mark, "text", { x, y: y + 0.17 }, percent(rate));
  });
  const [x, y] = view.cursor;
  add(svg, "rect", { x: x - 0.5, y: y - 0.5, width: 1, height: 1, class: "cursor", fill: "none", stroke: "#e53935", "stroke-width": 0.08 });
}

function draw() {
  const svg = byId("board");
  (view.game ? drawGame : drawQuestion)(svg);
  svg.classList.toggle("dragging", view.tool === "region" && !view.game);
  [byId("editing").hidden, byId("viewing").hidden] = [Boolean(view.game), !view.game];
  byId("undo").disabled = !view.undo.length;
  byId("whole").disabled = !state.region;
  for (const button of byId("tools").children) button.setAttribute("aria-pressed", button.dataset.tool === view.tool);
  for (const button of byId("games").querySelectorAll("button")) {
    button.setAttribute("aria-current", Number(button.dataset.case) === state.game);
  }
}

/** Plays a stone, which takes the strings beside it that have no liberty. A wildcard may be one. */
function play([x, y], symbol) {
  const points = state.points.with(y * width() + x, symbol);
  const beside = (at) => [[-1, 0], [1, 0], [0, -1], [0, 1]]
    .map(([a, b]) => [(at % width()) + a, Math.floor(at / width()) + b])
    .filter(isOnBoard)
    .map(([a, b]) => b * width() + a);
  const other = symbol === "X" ? "O" : "X";
  for (const start of beside(y * width() + x).filter((at) => points[at] === other)) {
    const string = new Set([start]);
    for (const at of string) for (const next of beside(at)) if (points[next] === other) string.add(next);
    if ([...string].flatMap(beside).every((at) => COLOR[points[at]])) for (const at of string) points[at] = ".";
  }
  edit({ points, turn: other });
}

const playContinuation = ({ at, color }) => play(at, color === "Black" ? "X" : "O");

function setRegion(corners) {
  view.tool = "play";
  edit({ region: corners });
}

function useTool(point) {
  const at = point[1] * width() + point[0];
  const offered = continuations().find((move) => `${move.at}` === `${point}`);
  if (view.tool === "region" && view.corner) setRegion(between(view.corner, point));
  else if (view.tool === "region") view.corner = point;
  else if (view.tool !== "play") edit({ points: state.points.with(at, state.points[at] === view.tool ? "." : view.tool) });
  else if (COLOR[state.points[at]]) edit({ points: state.points.with(at, ".") });
  else if (offered) playContinuation(offered);
  else play(point, state.turn);
  draw();
}

function chooseTool(tool) {
  [view.tool, view.corner] = [tool, null];
  draw();
}

const stepTo = (move) => go({ move: Math.max(0, Math.min(view.game.positions.length - 1, move)) }, true);
const stepBy = (moves) => stepTo(Math.min(state.move, view.game.positions.length - 1) + moves);
const undo = () => view.undo.length && go({ ...view.undo.pop(), game: 0, move: 0 });

function moveCursor(across, down) {
  const next = [view.cursor[0] + across, view.cursor[1] + down];
  view.cursor = isOnBoard(next) ? next : isOnBoard(view.cursor) ? view.cursor : [0, 0];
  byId("board").focus({ preventScroll: true });
  draw();
}

const PAGING = { PageUp: () => byId("previous").click(), PageDown: () => byId("next").click() };
const GAME_KEYS = {
  ArrowLeft: () => stepBy(-1),
  ArrowRight: () => stepBy(1),
  Home: () => stepTo(0),
  End: () => stepTo(Infinity),
  Escape: () => go({ game: 0, move: 0 }),
  ...PAGING,
};
const TOOL_KEYS = { p: "play", b: "X", w: "O", "?": "?", x: "x", o: "o", r: "region", Escape: "play" };
const QUESTION_KEYS = {
  ArrowLeft: () => moveCursor(-1, 0),
  ArrowRight: () => moveCursor(1, 0),
  ArrowUp: () => moveCursor(0, -1),
  ArrowDown: () => moveCursor(0, 1),
  u: undo,
  a: () => setRegion(null),
  ...PAGING,
};
for (const [key, tool] of Object.entries(TOOL_KEYS)) QUESTION_KEYS[key] = () => chooseTool(tool);
for (let place = 1; place <= MOVES_LISTED; place++) {
  QUESTION_KEYS[place] = () => continuations().slice(place - 1, place).forEach(playContinuation);
}

document.onkeydown = (event) => {
  if (event.target.matches("input, select") || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  let action = (view.game ? GAME_KEYS : QUESTION_KEYS)[key];
  if (event.ctrlKey || event.metaKey) action = key === "z" && undo;
  else if (["Enter", " "].includes(key) && event.target === byId("board") && !view.game && isOnBoard(view.cursor)) {
    action = () => useTool(view.cursor);
  }
  if (!action) return;
  event.preventDefault();
  action();
};

// A mouse drags a region with any tool. A finger does so only with that tool, since it must also scroll the page.
let pressed = null;
function nearestPoint(event) {
  const { x, y } = pointOf(event);
  return [[x, width()], [y, state.grid.rows]].map(([at, side]) => Math.max(0, Math.min(side - 1, Math.round(at))));
}
byId("board").onpointerdown = (event) => {
  if (event.button) return;
  const { x, y } = pointOf(event);
  pressed = { point: nearestPoint(event), x, y };
  event.currentTarget.setPointerCapture(event.pointerId);
};
byId("board").onpointermove = (event) => {
  const { x, y } = pointOf(event);
  if (!pressed || view.game || (event.pointerType === "touch" && view.tool !== "region")) return;
  if (!view.dragged && Math.hypot(x - pressed.x, y - pressed.y) < 0.8) return;
  view.dragged = between(pressed.point, nearestPoint(event));
  draw();
};
byId("board").onpointerup = byId("board").onpointercancel = (event) => {
  const [start, dragged] = [pressed, view.dragged];
  [pressed, view.dragged] = [null, null];
  if (!start || event.type === "pointercancel") draw();
  else if (view.game) stepBy(1);
  else if (dragged) setRegion(dragged);
  else if (isOnBoard([start.x, start.y].map(Math.round))) useTool((view.cursor = start.point));
};

for (const button of byId("tools").children) button.onclick = () => chooseTool(button.dataset.tool);
for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", forward: "ArrowRight", last: "End", close: "Escape" })) {
  byId(id).onclick = GAME_KEYS[key];
}
byId("undo").onclick = undo;
byId("whole").onclick = QUESTION_KEYS.a;
byId("clear").onclick = () => edit({ points: [], region: null, turn: "X" });
byId("previous").onclick = () => go({ page: state.page - 1 });
byId("next").onclick = () => go({ page: state.page + 1 });
byId("size").onchange = ({ target }) => edit({ grid: overview.grids[target.selectedIndex], points: [], region: null, turn: "X" });
byId("filters").onsubmit = (event) => event.preventDefault();
byId("filters").oninput = ({ target }) => {
  const value = target.type === "checkbox" ? (target.checked ? "1" : "") : target.value;
  // The letters of one word are one step.
  edit({ filters: { ...state.filters, [target.name]: value } }, target.tagName === "INPUT" && Boolean(state.filters[target.name] && value));
};

for (const grid of overview.grids) add(byId("size"), "option", {}, sizeOf(grid));
byId("size").hidden = overview.grids.length < 2;
const grades = [1, 2, 3, 4, 5, 6, 7, 8, 9];
for (const rank of ["20k", "15k", "10k", "5k", "1k", ...grades.map((grade) => `${grade}d`), ...grades.map((grade) => `${grade}p`)]) {
  add(byId("filters").elements.rank, "option", {}, rank);
}
(window.onhashchange = refresh)();
