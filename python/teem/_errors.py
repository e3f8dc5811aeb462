"""What teem raises. The native module finds these by their names."""


class Error(Exception):
    """teem could not do what was asked."""

    __module__ = "teem"


class InputError(Error, ValueError):
    """A name, value, array or file is not one that teem accepts, or a world's rules went wrong."""

    __module__ = "teem"


class GpuError(Error, RuntimeError):
    """There is no usable GPU, or it failed."""

    __module__ = "teem"


class FileError(Error, OSError):
    """A file could not be written."""

    __module__ = "teem"
