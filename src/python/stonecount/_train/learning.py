"""One run of gradient descent, which resumes from its last checkpoint."""

from __future__ import annotations

import json
import pickle
import sys
import time
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from .._errors import DataError, UsageError
from . import losses, model_file
from .data import Arrays, Source, draw
from .files import claim_folder, replacing
from .model import Model

NETWORK, CHECKPOINT = "network.bin.gz", "checkpoint.pt"

#: A step's gradient is summed over this many draws, so that it mixes sources, sizes and symmetries.
DRAWS_A_STEP = 4
_VALIDATION_DRAWS, _VALIDATION_BATCH = 32, 64
_CHECKPOINT_SECONDS = 60.0
#: The rate rises over these steps, and falls to zero over this share of the run.
_WARM_UP_STEPS, _DECAY_SHARE = 100, 0.7
#: Biases and the outer layers learn by Adam, at this share of Muon's rate.
_ADAM_SHARE = 0.3
_WEIGHT_DECAY, _MAX_GRADIENT = 0.01, 5.0
#: The loss's centring falls to zero over this last share of the run, so that the finished network has no bias.
_CENTRING, _UNCENTRING_SHARE = 0.8, 0.15


@dataclass(frozen=True)
class Schedule:
    """What decides the result of a run, besides its data and its first weights."""

    positions: int
    batch: int
    rate: float
    seed: int
    bfloat16: bool

    @property
    def steps(self) -> int:
        return -(-self.positions // self.batch)

    def rate_at(self, step: int) -> float:
        return self.rate * min(1, (step + 1) / _WARM_UP_STEPS, (1 - step / self.steps) / _DECAY_SHARE)

    def centring_at(self, step: int) -> float:
        return _CENTRING * min(1, (1 - step / self.steps) / _UNCENTRING_SHARE)


class Learner:
    """Trains `model` on the `sources`, each drawn by its share, and keeps its files in `folder`."""

    def __init__(
        self, model: Model, sources: list[Source], shares: list[float], schedule: Schedule, folder: Path
    ) -> None:
        start = float(sum(weights.detach().double().abs().sum() for weights in model.parameters()))
        data = [[len(group) for group in source.train.values()] for source in sources]
        identity = {"shape": str(model.shape), "first weights": f"{start:.6g}", "data": data, "shares": shares}
        claim_folder(folder, identity | asdict(schedule))
        self.device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self.model, self.sources, self.schedule, self.folder = model.to(self.device), sources, schedule, folder
        self.shares = np.array(shares) / sum(shares)
        inner = [name for name, weights in model.named_parameters() if weights.ndim == 2]
        inner = [name for name in inner if not name.startswith(("from_", "to_"))]
        outer = [weights for name, weights in model.named_parameters() if name not in inner]
        self.optimizers = [
            torch.optim.Muon([model.get_parameter(name) for name in inner], weight_decay=_WEIGHT_DECAY),
            torch.optim.AdamW(outer, betas=(0.9, 0.99), weight_decay=0, foreach=True),
        ]
        self.stateful: list[Model | torch.optim.Optimizer] = [self.model, *self.optimizers]
        self.step, self.seconds = 0, 0.0

    def run(self, reports: int, stop_after: int | None = None) -> None:
        """Prints validation figures `reports` times in the whole run, the last time at its end."""
        self._resume()
        steps, batch, last_save = self.schedule.steps, self.schedule.batch, time.monotonic()
        last_step = min(steps, -(-stop_after // batch)) if stop_after else steps
        with tqdm(total=steps * batch, initial=self.step * batch, unit=" positions", disable=None, leave=False) as bar:
            while self.step < last_step:
                start = time.monotonic()
                bar.set_postfix(loss=f"{self._descend():.3f}", refresh=False)
                bar.update(batch)
                self.step, self.seconds = self.step + 1, self.seconds + time.monotonic() - start
                reporting = self.step * reports // steps > (self.step - 1) * reports // steps
                if reporting:
                    bar.write("\n".join(json.dumps(self._validate(source)) for source in self.sources))
                    sys.stdout.flush()
                if reporting or self.step == last_step or time.monotonic() - last_save > _CHECKPOINT_SECONDS:
                    self._save()
                    last_save = time.monotonic()

    def _tensors(self, batch: Arrays) -> dict[str, Tensor]:
        return {name: torch.from_numpy(values).to(self.device) for name, values in batch.items()}

    def _descend(self) -> float:
        # Each step has random numbers of its own, so a resumed run draws what an unbroken one would.
        random, total = np.random.default_rng([self.schedule.seed, self.step]), 0.0
        spread = (np.arange(DRAWS_A_STEP) + random.random()) / DRAWS_A_STEP
        for index in np.searchsorted(np.cumsum(self.shares)[:-1], spread):
            batch = self._tensors(draw(self.sources[index].train, self.schedule.batch // DRAWS_A_STEP, random))
            planes = batch["planes"].bfloat16() if self.schedule.bfloat16 else batch["planes"]
            outputs = self.model(planes, batch["globals"])
            loss = losses.loss(outputs, batch, self.schedule.centring_at(self.step)) / DRAWS_A_STEP
            torch.autograd.backward(loss)
            total += loss.item()
        if not torch.nn.utils.clip_grad_norm_(self.model.parameters(), _MAX_GRADIENT).isfinite():
            raise UsageError(f"training diverged at step {self.step + 1}; start again with a lower --rate")
        for optimizer, share in zip(self.optimizers, (1, _ADAM_SHARE), strict=True):
            optimizer.param_groups[0]["lr"] = share * self.schedule.rate_at(self.step)
            optimizer.step()
            optimizer.zero_grad()
        return total

    @torch.no_grad()
    def _validate(self, source: Source) -> dict[str, object]:
        random = np.random.default_rng(0)
        found: dict[str, list[float]] = defaultdict(list)
        for _ in range(_VALIDATION_DRAWS if source.valid else 0):
            batch = self._tensors(draw(source.valid, _VALIDATION_BATCH, random))
            for name, values in losses.figures(self.model(batch["planes"], batch["globals"]), batch).items():
                found[name] += values.tolist()
        figures = {name: round(float(np.mean(values)), 4) for name, values in found.items() if values}
        progress = {"positions": self.step * self.schedule.batch, "seconds": round(self.seconds)}
        return {**progress, "data": source.name, **figures}

    def _save(self) -> None:
        # The network comes first, so that a checkpoint of the last step implies the finished network.
        model_file.save(self.model, self.folder / NETWORK)
        states = [part.state_dict() for part in self.stateful]
        with replacing(self.folder / CHECKPOINT) as file:
            torch.save({"step": self.step, "seconds": self.seconds, "states": states}, file)

    def _resume(self) -> None:
        if not (path := self.folder / CHECKPOINT).exists():
            return
        try:
            checkpoint = torch.load(path, map_location=self.device, weights_only=True)
            self.step, self.seconds = checkpoint["step"], checkpoint["seconds"]
            for part, state in zip(self.stateful, checkpoint["states"], strict=True):
                part.load_state_dict(state)
        except (RuntimeError, EOFError, LookupError, ValueError, pickle.UnpicklingError) as error:
            raise DataError(f"{path}: the checkpoint is damaged: {str(error).splitlines()[:1]}", str(path)) from None
        print(f"{self.folder}: resuming after {self.step} of {self.schedule.steps} steps", file=sys.stderr)
