"""KaTrain's own engine class as the client of `stonecount analysis`. It runs in .ci/full."""

import json
import sys
import time
from importlib import resources
from pathlib import Path

import pytest

pytestmark = pytest.mark.katrain


class Application:
    """What the engine needs of KaTrain's window."""

    def __init__(self):
        self.errors = []

    def log(self, message, level):
        from katrain.core.constants import OUTPUT_ERROR

        if level == OUTPUT_ERROR or "'warning'" in str(message):
            self.errors.append(message)


@pytest.fixture
def engine(tmp_path, monkeypatch):
    for name, value in {"KIVY_HOME": str(tmp_path), "KIVY_NO_ARGS": "1", "KIVY_NO_CONSOLELOG": "1"}.items():
        monkeypatch.setenv(name, value)
    from katrain.core.engine import KataGoEngine

    config = json.loads(resources.files("katrain").joinpath("config.json").read_text())["engine"]
    # It starts the program as it would start KataGo, with its own transformer and configuration.
    program = str(Path(sys.executable).with_name("stonecount"))
    engine = KataGoEngine(Application(), {**config, "katago": program, "max_visits": 20, "fast_visits": 4})
    assert engine.command[:2] == [program, "analysis"]
    yield engine
    errors = list(engine.katrain.errors)
    engine.shutdown()
    assert not errors


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def nodes_of(sgf):
    from katrain.core.game import KaTrainSGF

    return KaTrainSGF.parse_sgf(sgf).nodes_in_tree


def test_a_game_is_analysed_and_its_blunder_found(engine):
    nodes = nodes_of("(;SZ[9]KM[6.5]RU[Japanese];B[ee];W[ge];B[aa];W[ec];B[])")
    for node in nodes:
        node.analyze(engine)
    wait_for(lambda: all(node.analysis_complete for node in nodes))
    assert nodes[3].points_lost > 3 > nodes[1].points_lost and nodes[3].winrate < 0.5
    assert len(nodes[2].ownership) == 81 and len(nodes[2].policy) == 82 and nodes[2].root_visits == 20
    assert nodes[2].candidate_moves[0]["pv"] and nodes[2].policy_ranking[0][0] > 0.05


def test_alternatives_regions_and_sweeps(engine):
    from pysgf import Move

    (node,) = nodes_of("(;SZ[9]KM[0.5]RU[New Zealand]HA[2]AB[cg][gc])")
    node.analyze(engine, region_of_interest=[0, 1, 0, 1])
    # KaTrain keeps no root from the analysis of a region, so `analysis_complete` stays false.
    wait_for(lambda: node.analysis["completed"])
    first = set(node.analysis["moves"])
    assert first and first <= {"A1", "A2", "B1", "B2", "pass"}
    node.analyze(engine, find_alternatives=True)
    wait_for(lambda: set(node.analysis["moves"]) - first and engine.is_idle())
    # KaTrain tries occupied points too, and expects an error that it can recognise.
    for name in ("C3", "J9"):
        node.analyze(engine, refine_move=Move.from_gtp(name, "W"), analyze_fast=True)
    wait_for(lambda: "J9" in node.analysis["moves"] and engine.is_idle())
    node.analyze(engine)
    wait_for(lambda: node.analysis_complete)
    assert node.analysis["root"]["currentPlayer"] == "W"


def test_pondering_goes_on_beside_other_queries_until_it_is_stopped(engine):
    root, child = nodes_of("(;SZ[9]KM[7]RU[Chinese];B[ee])")
    root.analyze(engine, ponder=True, time_limit=False)
    wait_for(lambda: root.analysis_exists and root.root_visits > 20)
    child.analyze(engine)
    wait_for(lambda: child.analysis_complete)
    assert not root.analysis_complete
    engine.stop_pondering()
    wait_for(lambda: root.analysis_complete and engine.is_idle())
