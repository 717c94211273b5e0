"""Exceptions and warnings. A failure to read or write is an ordinary `OSError`."""

import warnings


class Error(ValueError):
    """The base of this package's exceptions. Parts of the position that do not apply are None.

    Lines, columns, boards and games count from 1, within their file.
    """

    __module__ = "stonecount"

    def __init__(
        self,
        message: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        board: int | None = None,
        game: int | None = None,
        move: int | None = None,
    ) -> None:
        super().__init__(message)
        self.file = file
        self.line = line
        self.column = column
        self.board = board
        self.game = game
        self.move = move


class DataError(Error):
    """The input is damaged, or in no known format."""

    __module__ = "stonecount"


class UsageError(Error):
    """The request cannot be met as it stands. The message says what to change."""

    __module__ = "stonecount"


class DataWarning(UserWarning):
    """A doubt about a game, or a fault that `keep_going=True` has passed."""

    __module__ = "stonecount"


def report(doubts: list[str], notes: list[str]) -> None:
    """Passes on what a run had to say."""
    for doubt in doubts:
        warnings.warn(doubt, DataWarning, stacklevel=3)
    for note in notes:
        import logging

        logging.getLogger("stonecount").info("%s", note)
