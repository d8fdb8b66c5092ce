"""Screenshots, with every secret on them painted over."""

import base64
from collections.abc import Collection
from io import BytesIO

from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.tab import Tab, ask
from compatctl.masking.masker import SHORTEST_PASSWORD

SMALL_WIDTH, SMALL_QUALITY = 560, 45
_SECRET_FIELDS = r"passw|passcode|secret|token|api.?key|private.?key|\botp\b|\bpin\b|cv[cv]|card.?number"


async def take_picture(tab: Tab, secrets: Collection[str], *, is_small: bool) -> str:
    """In base64: a PNG, or a small JPEG."""
    shown = [each for each in secrets if len(each) >= SHORTEST_PASSWORD]
    boxes = await ask(tab, "boxesOfSecrets", shown, _SECRET_FIELDS)
    taken = await (tab.quick_screenshot() if is_small and isinstance(tab, DevtoolsTab) else tab.screenshot())
    if not (boxes or is_small):
        return base64.b64encode(taken).decode()
    from PIL import Image, ImageDraw  # slow to import, and most trials take no picture

    picture, saved = Image.open(BytesIO(taken)).convert("RGB"), BytesIO()
    for box in boxes:
        ImageDraw.Draw(picture).rectangle(box, fill="black")
    if is_small:
        picture.thumbnail((SMALL_WIDTH, SMALL_WIDTH))
    picture.save(saved, "JPEG" if is_small else "PNG", quality=SMALL_QUALITY)
    return base64.b64encode(saved.getvalue()).decode()
