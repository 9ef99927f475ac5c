"""The Django application of the workbench."""

import pkgutil
from importlib import import_module

from django.apps import AppConfig

from baat.web import registry


class Workbench(AppConfig):
    """Django's configuration of the application ``baat.web``."""

    name = "baat.web"

    def ready(self) -> None:
        """Import the modules that may register a task or a signal receiver."""
        for folder in registry.FOLDERS.values():
            package = import_module(registry.package_of(folder))
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                if not module.name.endswith(".views"):  # The worker process needs no views.
                    import_module(module.name)
