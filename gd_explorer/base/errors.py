"""The error that users see."""

from pathlib import Path


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and is shown as it is.

    The fields hold the same facts for code, so that nothing has to read them back out of the message.
    """

    def __init__(
        self,
        message: str,
        *,
        key: str | None = None,
        path: Path | None = None,
        line: int | None = None,
        page: int | None = None,
    ) -> None:
        super().__init__(message)
        self.key = key  # of the setting at fault, such as "runs[0].learning_rate"
        self.path = path  # of the file at fault
        self.line = line  # of that file, from 1
        self.page = page  # of a lecture, from 1

    def for_pickling(self) -> "InputError":
        """The same facts in this class, as a subclass may need arguments that pickle would not give it."""
        return InputError(str(self), key=self.key, path=self.path, line=self.line, page=self.page)
