"""CSS selectors in definitions. A malformed one is refused when the file is read, not in every trial."""

import re
from typing import Annotated

from pydantic import AfterValidator

# Well formed, but known only to Playwright or jQuery.
_FOREIGN = re.compile(r"(?<!\\):(has-text|text|text-is|text-matches|nth-match|contains|visible|eq|first|last)(?![\w-])")
_BRACKETED = re.compile(r"\[[^\]]*\]")
_CURLY_QUOTE = re.compile("(^|=)[\u2018\u201c]")


def check_selector(selector: str) -> str:
    from cssselect2.parser import SelectorError, parse  # kept out of every command's start-up

    try:
        list(parse(selector))
    except (SelectorError, RecursionError):
        cause = "it is malformed"
    else:
        if foreign := _FOREIGN.search(_BRACKETED.sub("", selector)):
            cause = f"browsers do not know {foreign[0]}"
        elif _CURLY_QUOTE.search(selector):
            cause = "it has curly quotes"
        else:
            return selector
    raise ValueError(f"{selector!r} is not a CSS selector: {cause}. Write one that document.querySelector takes")


Selector = Annotated[str, AfterValidator(check_selector)]
