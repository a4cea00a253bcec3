"""What every CSV export needs in order to open safely in a spreadsheet."""

# Without it, Excel reads UTF-8 as the machine's legacy encoding.
BYTE_ORDER_MARK = "\ufeff"

# The apostrophe is among them so that a reader can always take exactly one off again.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠", "'")


def inert_cell(text: str) -> str:
    """The text, marked with an apostrophe if a spreadsheet could take it for a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
