"""EinStein würfelt nicht! beside OpenSpiel: its rules, its playouts and its tree search.

Needs `pip install open_spiel`. It runs target/release/stonecount, or the command that STONECOUNT names.
"""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from typing import Any

import pyspiel
from timing import COMMAND

EWN = [os.environ.get("STONECOUNT", str(COMMAND)), "ewn"]
GAME = pyspiel.load_game("einstein_wurfelt_nicht")
# OpenSpiel's black is Red. Its white is Blue, and always moves first.
SIDES = "RB"
ORDERS = 720


def squares(state: Any) -> dict[str, str]:
    """The square of each piece, such as `b3`, read from OpenSpiel's drawing of the board."""
    rows = [line.strip("|").split("||") for line in str(state).split()]
    return {cell: f"{'abcde'[x]}{5 - y}" for y, row in enumerate(rows) for x, cell in enumerate(row)}


def position(state: Any) -> str:
    found = squares(state)
    return " ".join(found.get(f"{colour}{number}", "-") for colour in "bw" for number in range(1, 7))


def moves(state: Any) -> dict[str, int]:
    """The legal actions by their `FROM TO`, found by playing each and seeing where the piece went."""
    before = squares(state)
    pieces = {action: state.action_to_string(action)[:2].lower() for action in state.legal_actions()}
    return {f"{before[piece]} {squares(state.child(action))[piece]}": action for action, piece in pieces.items()}


def start(red: int, blue: int) -> Any:
    state = GAME.new_initial_state()
    state.apply_action(red)
    state.apply_action(blue)
    return state


def rolls(state: Any, dice: random.Random) -> Iterator[int]:
    """Rolls for each turn until the game is over. The caller makes the moves."""
    while not state.is_terminal():
        die = dice.randint(1, 6)
        state.apply_action(die - 1)
        yield die


def winner(state: Any) -> str:
    return SIDES[state.returns().index(1.0)]


def rules(args: argparse.Namespace) -> None:
    """Replays OpenSpiel's random games, and compares the legal moves and the board at each turn, and the winner."""
    dice = random.Random(args.seed)
    records, expected = [], []
    for _ in range(args.games or 10_000):
        state = start(dice.randrange(ORDERS), dice.randrange(ORDERS))
        record, turns = position(state) + ",", []
        for number, die in enumerate(rolls(state, dice), 1):
            legal = moves(state)
            chosen = dice.choice(sorted(legal))
            record += f" {number}. {SIDES[state.current_player()]} {die} {chosen}"
            state.apply_action(legal[chosen])
            turns.append((sorted(legal), position(state)))
        records.append(record)
        expected.append((turns, winner(state)))
    replay = [*EWN, "replay", "--no-analysis", "--format", "json"]
    lines = subprocess.run(replay, input="\n".join(records), stdout=subprocess.PIPE, text=True, check=True).stdout
    for record, outcome, game in zip(records, expected, map(json.loads, lines.splitlines()), strict=True):
        if ([(sorted(move["legal"]), move["position"]) for move in game["moves"]], game["winner"]) != outcome:
            raise SystemExit(f"the rules differ in {record}")
    print(f"the rules agree in {len(records):,} games of {sum(len(turns) for turns, _ in expected):,} moves")


def playouts(args: argparse.Namespace) -> None:
    """Times random playouts from one start, in turns. Both must find the same chance for the first mover."""
    state, count = start(0, 0), args.games or 60_000
    rows = []
    for seed in range(args.seed, args.seed + 7):
        # The evaluator cannot be called from Python, but a search of one simulation calls it once, in C++.
        # A search cannot start before the roll, so each roll gets a sixth of the playouts.
        bot = pyspiel.MCTSBot(GAME, pyspiel.RandomRolloutEvaluator(count // 6, seed), 2, 1, 1000, False, seed, False)
        began = time.perf_counter()
        reward = statistics.mean(bot.mcts_search(state.child(face)).total_reward for face in range(6))
        rate = count / (time.perf_counter() - began)
        bench = ["bench", "--position", position(state), "--playouts", str(40 * count), "--seed", str(seed)]
        ours = json.loads(subprocess.check_output([*EWN, *bench, "--format", "json"]))
        rows.append((rate, ours["playouts_per_second"], (1 + reward) / 2, ours["blue_wins"]))
    theirs_win, ours_win = (statistics.mean(row[column] for row in rows) for column in (2, 3))
    if abs(theirs_win - ours_win) > 2 / math.sqrt(count * len(rows)):
        raise SystemExit(f"Blue wins {theirs_win:.4f} of OpenSpiel's playouts, and {ours_win:.4f} of ours")
    print(f"OpenSpiel:  {statistics.median(row[0] for row in rows):,.0f} a second, Blue wins {theirs_win:.4f}")
    print(f"stonecount: {statistics.median(row[1] for row in rows):,.0f} a second, Blue wins {ours_win:.4f}")
    print(f"ratio: {statistics.median(row[1] / row[0] for row in rows):.1f}")


def half_turn_starts() -> list[tuple[int, int]]:
    """The pairs of OpenSpiel's placements that a half turn maps onto each other."""
    blue = {position(start(0, order))[18:]: order for order in range(ORDERS)}
    turn = str.maketrans("abcde12345", "edcba54321")
    return [(order, blue[position(start(order, 0))[:17].translate(turn)]) for order in range(ORDERS)]


def match(args: argparse.Namespace) -> None:
    """Plays a built-in player against OpenSpiel's MCTS: each start twice, with the same dice and the sides swapped."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, args.seed)
    uct = pyspiel.ChildSelectionPolicy.UCT
    bot = pyspiel.MCTSBot(GAME, evaluator, args.uct_c, 10**9, 1000, True, args.seed, False, uct, args.move_ms / 1000)
    command = [*EWN, "engine", "--player", args.player, "--move-ms", str(args.move_ms)]
    starts, games, wins = half_turn_starts(), args.games or 2000, 0
    seconds: dict[bool, list[float]] = {True: [], False: []}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
        assert engine.stdin and engine.stdout
        for game in range(games):
            dice, ours = random.Random(f"{args.seed} {game // 2}"), SIDES[game % 2]
            state = start(*dice.choice(starts))
            for die in rolls(state, dice):
                side, legal = SIDES[state.current_player()], moves(state)
                request, began = f"{position(state)} {side} {die}", time.perf_counter()
                if side == ours:
                    print(request, file=engine.stdin, flush=True)
                    action = legal[engine.stdout.readline().strip()]
                else:
                    action = bot.step(state)
                seconds[side == ours].append(time.perf_counter() - began)
                state.apply_action(action)
            wins += winner(state) == ours
    z = 1.959964
    middle, margin = wins + z * z / 2, z * math.sqrt(wins * (games - wins) / games + z * z / 4)
    low, high = ((middle + sign * margin) / (games + z * z) for sign in (-1, 1))
    print(f"{args.player} against OpenSpiel: {wins}:{games - wins}, {wins / games:.1%} ({low:.1%} to {high:.1%})")
    own, other = (1000 * statistics.mean(seconds[is_ours]) for is_ours in (True, False))
    print(f"mean time a move: {own:.1f} ms against {other:.1f} ms")


def main() -> None:
    sections = {section.__name__: section for section in (rules, playouts, match)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", choices=sections)
    parser.add_argument("--games", type=int, help="default: 10,000 for rules, 60,000 playouts, 2,000 in a match")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--player", default="best")
    parser.add_argument("--move-ms", type=int, default=10)
    parser.add_argument("--uct-c", type=float, default=2.0, help="OpenSpiel's exploration, for returns from -1 to 1")
    args = parser.parse_args()
    sections[args.section](args)


if __name__ == "__main__":
    main()
