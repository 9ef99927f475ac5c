"""Converting the line ends of Windows and of old Macs."""


def mostly_lone_cr(text: str) -> bool:
    """Whether most line ends are lone carriage returns, as on old Macs."""
    lone = text.count("\r") - text.count("\r\n") - text.count("\r\r\n")
    return lone > text.count("\n") or "\n" not in text


def normalise_newlines(text: str, lines_end_in_cr: bool | None = None) -> str:
    """Remove byte-order marks, and convert every line end to ``\\n``.

    A single carriage return (CR) becomes a line end if ``lines_end_in_cr`` is true, which by
    default is detected from the text. Otherwise it becomes a space, because other tools do not
    count it as a line end.
    """
    text = text.replace("\ufeff", "").removesuffix("\x1a")  # As Windows' `copy a+b` ends a file.
    if "\r" not in text:
        return text
    if lines_end_in_cr is None:
        lines_end_in_cr = mostly_lone_cr(text)
    # CR CR LF is one line end that Windows has translated twice.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    return text.replace("\r", "\n" if lines_end_in_cr else " ")
