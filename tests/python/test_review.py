"""`stonecount.review`, against the command."""

import io
import json

import pandas as pd
import polars as pl
import pytest
import stonecount
from conftest import run

MOVES = ";B[ee];W[aa];B[cc];W[ia];B[gg];W[ec];B[ai];W[gc]"
GAMES = "".join(f"(;SZ[9]KM[7]PB[{black}]PW[{white}]{MOVES})" for black, white in ["ab", "ca", "bc"])


@pytest.fixture
def games(tmp_path):
    (path := tmp_path / "games.sgf").write_text(GAMES)
    return path


def test_the_tables_are_the_commands(games):
    reviews = stonecount.review(games, player="A", visits=2, top=2)
    flags = ["go", "review", games, "--player", "a", "--visits", 2, "--top", 2]
    expected = pd.read_csv(io.BytesIO(run(*flags)))
    assert list(reviews) == list(expected) and list(reviews.color) == ["Black", "White"]
    for name in ("case", "player", "moves", "mean_points_lost", "best_move_share", "worst_move"):
        assert list(reviews[name]) == list(expected[name])
    second = json.loads(run(*flags, "--case", 2, "--format", "json"))
    positions, lessons = (pl.DataFrame(it).filter(case=2) for it in (reviews.positions, reviews.turning_points))
    assert positions["points_lost"].to_list() == [it["points_lost"] for it in second["positions"][1:]]
    assert lessons["continuation"].to_list() == [" ".join(it["continuation"]) for it in second["turning_points"]] != []


def test_conditions_choose_games_and_bad_keywords_are_refused(games):
    assert list(stonecount.review(games, where="black_player=c", color="white", visits=1).player) == ["a"]
    for keywords in ({"player": "nobody"}, {"visits": 0}, {"color": "red"}, {"positions": "all"}, {"precision": "f8"}):
        with pytest.raises(stonecount.UsageError):
            stonecount.review(games, **keywords)
