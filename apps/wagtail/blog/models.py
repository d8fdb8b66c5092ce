from wagtail import blocks
from wagtail.fields import RichTextField, StreamField
from wagtail.images.blocks import ImageChooserBlock
from wagtail.models import Page


class Article(Page):
    body = RichTextField(blank=True, features=["h2", "bold", "italic", "ol", "ul", "link", "document-link", "image"])
    extras = StreamField([("quote", blocks.BlockQuoteBlock()), ("picture", ImageChooserBlock())], blank=True)

    content_panels = [*Page.content_panels, "body", "extras"]
