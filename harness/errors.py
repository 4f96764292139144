"""Errors whose message is written for the user."""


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


class UsageError(HarnessError):
    """A wrong call or bad input. Nothing runs, and the command exits with status 2."""


def cause_of(error: BaseException) -> str:
    """One line that says what went wrong."""
    message = " ".join(str(error).split())
    return message if isinstance(error, HarnessError) else f"{type(error).__name__}: {message}"
