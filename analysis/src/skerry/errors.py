"""What the package raises and warns of."""


class SkerryError(Exception):
    """Results that cannot be read, or a question that they cannot answer."""


class NotRecordedError(SkerryError):
    """The run did not record what was asked for."""


class LinkedMarkersWarning(UserWarning):
    """A measure treats markers as independent, but a clonal species inherits them as one."""


class UnrecordedEndWarning(UserWarning):
    """A run went on past its last row of statistics, so a measure does not reach its end."""
