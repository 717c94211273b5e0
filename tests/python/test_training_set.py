import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import stonecount
from conftest import random_games, run

CAPTURE = "(;SZ[9]KM[6.5]RE[W+R]DT[2001];B[ba];W[aa];B[ab];W[];B[ee])"
HANDICAP = "(;HA[2]KM[0.5]RU[Chinese]RE[0]DT[1950]AB[dd][pp];W[qd];B[dp])"
OFF_THE_BOARD = "(;SZ[9];B[ss])"


def stored(folder, text, name="a.games"):
    stonecount.write(folder / name, text.encode(), keep_going=True)
    return folder / name


def points(plane):
    return np.argwhere(plane).tolist()


@pytest.mark.filterwarnings("ignore::stonecount.DataWarning")
def test_items_have_the_inputs_before_the_move(tmp_path):
    paths = [stored(tmp_path, CAPTURE + OFF_THE_BOARD), stored(tmp_path, HANDICAP, "b.games")]
    items = stonecount.training_set(paths)
    batch = items[:]
    assert list(batch) == ["planes", "globals", "move", "won", "game", "move_number"]
    assert len(items) == 7 and batch["planes"].shape == (7, 22, 19, 19) and batch["globals"].shape == (7, 19)
    assert batch["move"].tolist() == [1, 0, 19, 361, 4 * 19 + 4, 3 * 19 + 16, 15 * 19 + 3]
    assert batch["won"].tolist() == [-1, 1, -1, 1, -1, 0, 0]
    assert batch["move_number"].tolist() == [0, 1, 2, 3, 4, 0, 1]
    assert stonecount.games(paths)["year"][batch["game"]].tolist() == [2001] * 5 + [1950] * 2

    atari, after_pass, handicap = items[2]["planes"], items[4], items[-2]
    assert atari[0, :9, :9].all() and atari[0].sum() == 81
    assert [points(atari[plane]) for plane in (1, 2, 3, 9, 10)] == [[[0, 1]], [[0, 0]], [[0, 0]], [[0, 0]], [[0, 1]]]
    assert points(after_pass["planes"][2]) == [] and after_pass["globals"][0] == 1
    assert points(handicap["planes"][2]) == [[3, 3], [15, 15]] and handicap["globals"][5] == pytest.approx(2.5 / 20)
    assert handicap["move"].shape == () and items[np.array([[0, 1]])]["planes"].shape == (1, 2, 22, 19, 19)
    assert items[[]]["planes"].shape == (0, 22, 19, 19) and len(list(items)) == 7
    with pytest.raises(IndexError):
        items[7]


def test_stones_agree_with_the_counter(tmp_path):
    path = stored(tmp_path, random_games(30, 9))
    batch, boards = stonecount.training_set(path)[:], stonecount.open(path, pad_to=19)[:]
    later = np.flatnonzero(batch["move_number"])
    mover = np.where(batch["move_number"][later] % 2, -1, 1)[:, None, None]
    assert np.array_equal(batch["planes"][later, 1] - batch["planes"][later, 2], mover * boards[later - 1])


@pytest.mark.parametrize("side", [9, 19])
def test_symmetries_turn_planes_and_move_together(tmp_path, side):
    path = stored(tmp_path, random_games(4, side))
    plain, items = stonecount.training_set(path)[:], stonecount.training_set(path, symmetries=True, seed=3)

    def maps(batch):
        played = (batch["move"][:, None] == np.arange(361)).reshape(-1, 1, 19, 19)
        return np.concatenate([batch["planes"], played], 1)[..., :side, :side]

    seen = set()
    for before, after in zip(maps(plain), maps(items[:]), strict=True):
        turns = [np.rot90(each, turn, (1, 2)) for each in (before, before[..., ::-1]) for turn in range(4)]
        seen.add([np.array_equal(turned, after) for turned in turns].index(True))
    assert len(seen) == 8
    moves = items[:]["move"]
    assert np.array_equal(pickle.loads(pickle.dumps(items))[::-1]["move"], moves[::-1])
    items.epoch = 1
    assert not np.array_equal(items[:]["move"], moves)


def test_parts_keep_duplicates_together(tmp_path):
    path = stored(tmp_path, random_games(200, 5) + random_games(200, 5, mirrored=True))

    def games(part, **options):
        return set(stonecount.training_set(path, part, 0.25, "move=0", **options)[:]["game"].tolist())

    train, valid = games("train"), games("valid")
    assert train | valid == set(range(400)) == games("all") and not train & valid
    assert 60 < len(valid) < 140 and valid == {(game + 200) % 400 for game in valid}
    assert games("valid", seed=1) != valid


def test_conditions_choose_games_and_moves(tmp_path):
    path = stored(tmp_path, CAPTURE + HANDICAP + CAPTURE)

    def chosen(where):
        batch = stonecount.training_set(path, where=where)[:]
        return list(zip(batch["game"].tolist(), batch["move_number"].tolist(), strict=True))

    assert chosen("year<2000") == [(1, 0), (1, 1)]
    assert chosen(["size=9,duplicate_of=", "move>=3"]) == [(0, 3), (0, 4)]
    assert chosen("white=1") == [(0, 2), (1, 1), (2, 2)]
    assert chosen("year>2100") == []


def test_faults_are_named(tmp_path):
    path = stored(tmp_path, CAPTURE + "(;SZ[21];B[aa])")
    with pytest.warns(stonecount.DataWarning, match="game 2.*left out"):
        items = stonecount.training_set(path)
    assert len(items) == 5
    (tmp_path / "a.sgf").write_text(CAPTURE)
    for arguments in [(tmp_path / "a.sgf",), (path, "test"), (path, "all", 2), (path, "all", 0, "colour=1"), ([],)]:
        with pytest.raises(stonecount.UsageError):
            stonecount.training_set(*arguments)
    with pytest.raises(FileNotFoundError):
        stonecount.training_set(tmp_path / "none.games")
    pickled = pickle.dumps(items)
    stored(tmp_path, HANDICAP)
    with pytest.raises(stonecount.DataError, match="changed"):
        pickle.loads(pickled)


def test_threads_share_a_set(tmp_path):
    items = stonecount.training_set(stored(tmp_path, random_games(10, 9)))
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(items.__getitem__, np.array_split(np.arange(len(items)), 8)))
    assert np.array_equal(np.concatenate([part["planes"] for part in parts]), items[:]["planes"])


def test_labels_are_the_teachers_and_the_moves_are_the_players(tmp_path, network):
    path = stored(tmp_path, random_games(1, 9))
    run("go", "label", path, "--network", network, "--rows", 200, "--continued", 0, "-o", tmp_path / "rows.npz")
    rows, items = np.load(tmp_path / "rows.npz"), stonecount.training_set(path)[:]
    judged = stonecount.evaluate(path, network=network, positions="all", ownership=True, pad_to=19)
    targets, numbers = rows["globalTargetsNC"], rows["globalTargetsNC"][:, 51].astype(int)
    assert np.array_equal(rows["policyTargetsNCMove"][:, 0].argmax(1), items["move"][numbers])
    assert (rows["scoreDistrN"].sum(1) == 100).all()
    same = (rows["globalInputNC"] == items["globals"][numbers]).all(1) & (numbers > 0)
    assert np.array_equal(same, numbers > 0)
    # With any other share, half of the rows get another komi or other rules.
    run("go", "label", path, "--rows", 200, "--continued", 0.001, "-o", tmp_path / "varied.npz")
    varied = np.load(tmp_path / "varied.npz")
    moves = varied["globalTargetsNC"][:, 51].astype(int)
    assert 60 < (varied["globalInputNC"] == items["globals"][moves]).all(1).sum() < 140
    planes = np.unpackbits(rows["binaryInputNCHWPacked"], axis=2, count=361).reshape(-1, 22, 19, 19)
    assert np.array_equal(planes[same], items["planes"][numbers[same]])
    black, boards = np.where(numbers[same] % 2, -1, 1), numbers[same] - 1
    assert np.allclose(black * targets[same, 21], judged["lead"][boards], atol=0.01)
    assert np.allclose(0.5 + black * (targets[same, 0] - 0.5), judged["win_probability"][boards], atol=0.001)
    ownership = black[:, None, None] * rows["valueTargetsNCHW"][same, 4] / 120
    assert np.allclose(ownership, judged["ownership"][boards], atol=0.005)


def test_a_policy_mixes_the_move_played_with_the_teachers(tmp_path, network):
    path = stored(tmp_path, random_games(1, 9))

    def policies(played):
        flags = ["--rows", 20, "--continued", 0, "--played", played]
        run("go", "label", path, "--network", network, *flags, "-o", tmp_path / "rows.npz")
        weights = np.load(tmp_path / "rows.npz")["policyTargetsNCMove"][:, 0]
        return weights / weights.sum(1, keepdims=True)

    teacher, player = policies(0), policies(1)
    assert (player.max(1) == 1).all() and ((teacher > 0).sum(1) > 1).all()
    assert np.allclose(policies(0.25), 0.25 * player + 0.75 * teacher, atol=0.002)


def test_self_play_rows_have_visits_and_the_outcome(tmp_path, network):
    flags = ["--size", 5, "--komi", 24.5, "--rules", "tromp-taylor", "--games", 4, "--visits", 12]
    run("go", "selfplay", "--network", network, *flags, "-o", tmp_path / "r.npz", "--records", tmp_path / "r.sgf")
    stonecount.write(tmp_path / "r.games", tmp_path / "r.sgf")
    rows, items = np.load(tmp_path / "r.npz"), stonecount.training_set(tmp_path / "r.games")[:]
    visits, targets = rows["policyTargetsNCMove"][:, 0], rows["globalTargetsNC"]
    assert np.array_equal(rows["globalInputNC"], items["globals"])
    assert (visits.sum(1) == 11).all() and (visits[np.arange(len(visits)), items["move"]] > 0).all()
    assert np.array_equal(2 * targets[:, 0] - 1, items["won"]) and np.array_equal(np.sign(targets[:, 3]), items["won"])
    assert np.allclose(rows["valueTargetsNCHW"][:, 0].sum((1, 2)) + targets[:, 47], targets[:, 3])
    assert np.array_equal(rows["scoreDistrN"].argmax(1) - 420.5, targets[:, 3])
