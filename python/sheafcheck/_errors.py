"""What the package raises."""


class Error(Exception):
    """No verdict could be given. Views that disagree are a result, and not an error."""

    __module__ = "sheafcheck"


class InputError(Error, ValueError):
    """Wrong usage, or input that cannot be read: the command line's status 2."""

    __module__ = "sheafcheck"


class RunError(Error, RuntimeError):
    """The run failed, as when a file cannot be written or a GPU fails: status 3."""

    __module__ = "sheafcheck"
