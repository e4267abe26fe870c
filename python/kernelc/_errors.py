"""What can go wrong. Each has the text that the command would print."""


class Error(Exception):
    """The base of this package's exceptions."""

    __module__ = "kernelc"


class CompileError(Error):
    """The compiler refused the program."""

    __module__ = "kernelc"


class UsageError(Error, ValueError):
    """A request is ill-formed, as an array of the wrong length is."""

    __module__ = "kernelc"


class DeviceError(Error):
    """The device is missing, has failed, or cannot run the launch."""

    __module__ = "kernelc"


class RaceError(Error):
    """The interpreter met a race or a divergent barrier."""

    __module__ = "kernelc"


class KernelWarning(UserWarning):
    """A warning of the compiler or the interpreter, such as one of a race."""

    __module__ = "kernelc"
