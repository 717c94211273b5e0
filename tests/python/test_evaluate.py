import numpy as np
import pandas as pd
import pytest
import stonecount
from conftest import command_table, random_boards

GAMES = b"(;SZ[9]KM[7]RU[Chinese]PB[Ann];B[ee];W[ge];B[fc])(;SZ[7:5]KM[0.5];B[cc])"


@pytest.fixture
def games(tmp_path):
    (path := tmp_path / "games.sgf").write_bytes(GAMES)
    return path


@pytest.mark.parametrize("visits", [1, 5])
def test_the_columns_are_the_commands(games, network, visits):
    found = stonecount.evaluate(games, network=network, visits=visits, positions="all", meta=True)
    flags = ["--network", network, "--visits", visits, "--positions", "all", "--meta"]
    expected = command_table("go", "evaluate", games, *flags)
    assert list(found) == list(expected) and found.black_player.tolist() == ["Ann"] * 3 + [None]
    pd.testing.assert_frame_equal(pd.DataFrame(found).iloc[:, :9], expected.iloc[:, :9], check_dtype=False)


def test_policy_and_ownership_are_by_rows_and_blacks(games, network):
    found = stonecount.evaluate(games, network=network, policy=True, ownership=True, pad_to=9)
    assert found.policy.shape == (2, 82) and found.ownership.shape == (2, 9, 9) and found.policy.dtype == np.float32
    assert np.allclose(found.policy.sum(1), 1, atol=1e-4) and found.policy[0, 4 * 9 + 4] == 0
    for policy, height, best in zip(found.policy, (9, 5), found.best_move, strict=True):
        row, column = divmod(policy.argmax(), 9)
        assert best == f"{'ABCDEFGHJ'[column]}{height - row}"
    assert found.ownership[1, 2, 2] > 0.5 and not found.ownership[1, 5:].any() and not found.ownership[1, :, 7:].any()
    with pytest.raises(stonecount.UsageError, match="pad_to"):
        stonecount.evaluate(games, network=network, policy=True)


def test_arrays_take_the_side_to_move_and_komi(network, monkeypatch):
    boards = np.zeros((1, 9, 9), np.int8)
    monkeypatch.setenv("STONECOUNT_NETWORK", str(network))
    with pytest.warns(stonecount.DataWarning, match="to_move=.*komi="):
        assumed = stonecount.evaluate(boards)
    assert (assumed.game[0], assumed.move[0], assumed.to_move[0], assumed.komi[0]) == (-1, -1, None, 6.5)
    black, white = (stonecount.evaluate(boards, to_move=side, komi=0, rules="chinese") for side in ("black", "white"))
    assert black.lead[0] > 3 and black.lead[0] == -white.lead[0]


def test_faults_are_raised_or_passed(games, network):
    large = random_boards(1, 21)
    with pytest.raises(stonecount.DataError, match="2 to 19"):
        stonecount.evaluate(large, network=network)
    with pytest.warns(stonecount.DataWarning):
        found = stonecount.evaluate([large, games], network=network, keep_going=True)
    assert np.isnan(found.lead).tolist() == [True, False, False]
    with pytest.raises(stonecount.DataError, match=r"games\.sgf"):
        stonecount.evaluate(games, network=games)
    for wrong in ({"visits": 0}, {"rules": "house"}, {"to_move": "red"}, {"komi": float("nan")}):
        with pytest.raises(stonecount.UsageError):
            stonecount.evaluate(games, network=network, **wrong)
