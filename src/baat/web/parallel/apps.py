from importlib import import_module

from django.apps import AppConfig


class Parallel(AppConfig):
    name = "baat.web.parallel"

    def ready(self) -> None:
        for module in "tasks", "aligning", "linking", "consistency", "undoing":
            import_module(f"{self.name}.{module}")  # Registers its jobs or receivers.
