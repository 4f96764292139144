"""Errors whose message is written for the user."""

from numbers import Integral


class HarnessError(Exception):
    """A job can't give a trustworthy result. It fails, and the other jobs go on."""


class UnavailableError(HarnessError):
    """A model or a data set can't be had. The other jobs go on."""


class DamagedDownloadError(UnavailableError):
    """Raised with the names of the files, once they have been thrown away."""

    def __str__(self) -> str:
        return (
            f"the download of {', '.join(self.args)} is damaged (wrong checksum) and was not kept. "
            "The next run fetches it again."
        )


class DiskFullError(UnavailableError):
    """A file could not be written. What it was to replace is untouched."""


class NotApplicableError(HarnessError):
    """A model or a task can't take what was asked. That is neither a failure nor a zero."""


class UsageError(HarnessError):
    """A wrong call or bad input. Nothing runs, and the command exits with status 2."""


def require_count(option: str, count: int | None) -> None:
    if count is not None and (not isinstance(count, Integral) or count < 1):
        raise UsageError(f"{option} takes a whole number of 1 or more, not {count!r}.")


def cause_of(error: BaseException) -> str:
    """One line that says what went wrong."""
    message = " ".join(str(error).split())
    return message if isinstance(error, HarnessError) else f"{type(error).__name__}: {message}"
