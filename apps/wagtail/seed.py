"""Makes the account and the first pages. Runs once, in Django's shell."""

from blog.models import Article
from django.contrib.auth.models import User
from wagtail.models import Page, Site

User.objects.create_superuser("ada", "ada@example.org", "made-up-password")
Page.objects.get(depth=2).delete()
home = Page.get_first_root_node().add_child(instance=Article(title="Field notes", body="<p>Birds that we saw.</p>"))
home.add_child(instance=Article(title="Herons", body="<p>Two stood by the weir.</p>"))
Site.objects.create(hostname="localhost", port=19422, root_page=home, is_default_site=True)
