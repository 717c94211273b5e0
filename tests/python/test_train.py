"""`stonecount-train`, and the training set under PyTorch. These run in .ci/full."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import stonecount
from conftest import random_games, run, shared

pytestmark = [pytest.mark.train, pytest.mark.filterwarnings("ignore::stonecount.DataWarning")]

TRAIN = Path(sys.executable).with_name("stonecount-train")
SMALL = ["--threads", "1", "--batch", "16"]


def train(*args, status=0):
    done = subprocess.run([TRAIN, *map(str, args), *SMALL], capture_output=True, text=True)
    assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
    return done.stderr if status else [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def games(tmp_path):
    stonecount.write(tmp_path / "a.games", (random_games(40, 5) + random_games(4, 7)).encode())
    return tmp_path / "a.games"


def random_network(path, shape):
    import torch
    from stonecount._train import model_file
    from stonecount._train.model import Model, Shape

    torch.manual_seed(0)
    model = Model(Shape.parse(shape)).requires_grad_(False)
    for weights in model.parameters():
        weights += 0.1 * torch.randn(weights.shape) * (weights.ndim == 1)
    model_file.save(model, path)
    return model


@pytest.mark.parametrize("context", ["fork", "spawn"])
def test_a_loader_with_workers_gives_the_same_items(games, context):
    from torch.utils.data import DataLoader

    items = stonecount.training_set(games, symmetries=True)
    batches = list(DataLoader(items, batch_size=50, num_workers=2, multiprocessing_context=context))
    for name, values in items[:].items():
        assert np.array_equal(np.concatenate([batch[name] for batch in batches]), values), name


@pytest.mark.parametrize(("shape", "side"), [("b3c24", 19), ("b2c32nbt", 9)])
def test_pytorch_stonecount_and_katago_agree(tmp_path, katago, shape, side):
    import torch
    from stonecount._train import model_file

    model = random_network(path := tmp_path / "n.bin.gz", shape)
    assert all(map(torch.equal, model.parameters(), model_file.load(path).parameters()))
    (record := tmp_path / "a.sgf").write_text(f"(;SZ[{side}]KM[6.5];B[cc];W[dd];B[cd];W[dc];B[ge];W[ec])")
    stonecount.write(tmp_path / "a.games", record)
    item = stonecount.training_set(tmp_path / "a.games")[-1:]
    planes = torch.from_numpy(item["planes"][..., :side, :side])
    outputs = model(planes, torch.from_numpy(item["globals"]))
    legal = torch.cat([(planes[0, 1] + planes[0, 2]).flatten() == 0, torch.tensor([True])])
    win, _, no_result = outputs.outcome[0].softmax(0)
    expected = {
        "whiteWin": win,
        "whiteLead": 20 * outputs.score[0, 2] * (1 - no_result),
        "policy": outputs.policy[0].where(legal, -torch.inf).softmax(0)[:-1],
        "whiteOwnership": outputs.ownership[0].tanh(),
    }

    config = "logToStderr=false\nlogAllGTPCommunication=false\nlogSearchInfo=false\nrules=japanese\nnumSearchThreads=1"
    (tmp_path / "katago.cfg").write_text(config)
    peer = [katago / "bin/katago", "gtp", "-config", "katago.cfg", "-model"]
    for command in (peer, [TRAIN.with_name("stonecount"), "go", "gtp", "--network"]):
        questions = "loadsgf a.sgf 6\nkata-raw-nn 0\n"
        done = subprocess.run([*command, path], input=questions, capture_output=True, text=True, cwd=tmp_path)
        words = done.stdout.split()
        for name, values in expected.items():
            assert name in words, done
            found = np.nan_to_num(np.array(words[words.index(name) + 1 :][: values.numel()], float))
            assert np.allclose(found, values, atol=0.002 if name == "whiteLead" else 1e-4), (command, name)


def test_it_learns_a_teachers_labels(tmp_path, games, network):
    run("go", "label", games, "--network", network, "--rows", 3000, "--continued", 0.9, "-o", tmp_path / "rows.npz")
    flags = ["--shape", "b2c16", "--positions", 4800, "--valid-share", 0.2]
    first, *_, last = train("learn", tmp_path / "rows.npz", *flags, "-o", tmp_path / "run")
    for figure in ("policy_loss", "lead_error", "ownership_error"):
        assert last[figure] < 0.9 * first[figure], (first, last)


def test_a_killed_run_ends_with_the_same_network(tmp_path, games):
    flags = ["learn", games, "--shape", "b1c16", "--positions", 2400, "-o"]
    train(*flags, tmp_path / "whole")
    killed = subprocess.Popen([TRAIN, *map(str, flags), tmp_path / "killed", *SMALL], stdout=subprocess.DEVNULL)
    while not (tmp_path / "killed/checkpoint.pt").exists() and killed.poll() is None:
        time.sleep(0.01)
    killed.kill()
    killed.wait()
    assert 0 < len(train(*flags, tmp_path / "killed")) < 10
    assert (tmp_path / "killed/network.bin.gz").read_bytes() == (tmp_path / "whole/network.bin.gz").read_bytes()
    assert [line["positions"] for line in train(*flags, tmp_path / "parts", "--stop-after", 500)] == [240, 480]
    assert len(train(*flags, tmp_path / "parts")) == 8
    assert (tmp_path / "parts/network.bin.gz").read_bytes() == (tmp_path / "whole/network.bin.gz").read_bytes()
    assert "seed" in train(*flags, tmp_path / "whole", "--seed", 2, status=2)
    assert "other files" in train(*flags, tmp_path, status=2)


def test_the_loop_replaces_a_network_only_after_a_won_match(tmp_path, games):
    random_network(start := tmp_path / "n.bin.gz", "b1c16")
    flags = ["loop", start, "--keep", games, "-o", tmp_path / "run", "--size", 5, "--games", 6, "--visits", 4]
    flags += ["--match-games", 4, "--positions", 160, "--rounds"]
    [first], lines = ([line for line in train(*flags, rounds) if "round" in line] for rounds in (1, 3))
    assert lines[0] == first and [line["accepted"] for line in lines] == [line["wins"] > 2 for line in lines]
    winners = [tmp_path / f"run/round-{line['round']}/training/network.bin.gz" for line in lines if line["accepted"]]
    assert len(lines) == 3 and (tmp_path / "run/network.bin.gz").read_bytes() == [start, *winners][-1].read_bytes()


def test_exactly_the_share_that_must_be_won_is_enough():
    from stonecount._train.self_play import Rounds

    for percent in range(50, 101):
        rounds = Rounds(1, 1, 9, 7, "chinese", match_games=100, must_win=percent / 100, kept_share=0, valid_share=0)
        assert rounds.accepts(percent) and not rounds.accepts(percent - 0.5)


def test_katagos_own_rows_are_trained_on(tmp_path):
    rows = shared("katago/benchmark_data_1024.npz")
    flags = ["--shape", "b1c16", "--positions", 1600, "--reports", 2, "--valid-share", 0.2]
    first, last = train("learn", rows, *flags, "-o", tmp_path / "run")
    assert last["policy_loss"] < first["policy_loss"] and "lead_error" in last


def test_rows_with_80_targets_train_the_same_network(tmp_path, games, network):
    run("go", "label", games, "--network", network, "--rows", 64, "-o", tmp_path / "64.npz")
    arrays = dict(np.load(tmp_path / "64.npz"))
    wider = np.pad(arrays["globalTargetsNC"], [(0, 0), (0, 16)], constant_values=7)
    np.savez(tmp_path / "80.npz", **arrays | {"globalTargetsNC": wider})
    flags = ["--shape", "b1c16", "--positions", 128, "--reports", 1, "--valid-share", 0.2]
    old, new = (train("learn", tmp_path / f"{name}.npz", *flags, "-o", tmp_path / name)[0] for name in ("64", "80"))
    assert (old["policy_loss"], old["lead_error"]) == (new["policy_loss"], new["lead_error"])


def test_bad_data_is_named(tmp_path, games, network):
    run("go", "label", games, "--network", network, "--rows", 10, "-o", good := tmp_path / "good.npz")
    arrays = dict(np.load(good))
    (tmp_path / "cut.npz").write_bytes(good.read_bytes()[:-100])
    np.savez(tmp_path / "other.npz", boards=np.zeros(3))
    np.savez(tmp_path / "nan.npz", **arrays | {"globalInputNC": np.full((10, 19), np.nan)})
    np.savez(tmp_path / "blank.npz", **arrays | {"binaryInputNCHWPacked": np.zeros((10, 22, 46), np.uint8)})
    for name in ("cut.npz", "other.npz", "nan.npz", "blank.npz"):
        assert name in train("learn", tmp_path / name, "-o", tmp_path / "run", status=1)
    assert "trained further" in train("learn", good, "--init", network, "-o", tmp_path / "run", status=1)
    assert "none.npz" in train("learn", tmp_path / "none.npz", "-o", tmp_path / "run", status=2)
