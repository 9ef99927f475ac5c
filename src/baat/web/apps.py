import pkgutil
from importlib import import_module

from django.apps import AppConfig


class Workbench(AppConfig):
    name = "baat.web"

    def ready(self) -> None:
        import_module("baat.web.editing")  # Registers its receivers.
        import_module("baat.web.batches")
        tasks = import_module("baat.web.tasks")
        for module in pkgutil.iter_modules(tasks.__path__, "baat.web.tasks."):
            import_module(module.name)
