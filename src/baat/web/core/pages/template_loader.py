"""Finding the template ``NAME/page.html`` in the ``templates`` folder of the screen NAME."""

from collections.abc import Iterator

from django.template import Origin
from django.template.loaders import filesystem

from baat.web import registry


class Loader(filesystem.Loader):
    """A Django template loader that takes the first part of a name as the screen's name."""

    def get_template_sources(self, template_name: str) -> Iterator[Origin]:
        prefix, _, name = template_name.partition("/")
        if folder := registry.subfolders("templates").get(prefix):
            for origin in filesystem.Loader(self.engine, [folder]).get_template_sources(name):
                yield Origin(origin.name, template_name, loader=self)
