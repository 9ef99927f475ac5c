from importlib import import_module

from django.apps import AppConfig


class Parallel(AppConfig):
    name = "baat.web.parallel"

    def ready(self) -> None:
        import_module(f"{self.name}.tasks")  # Registers them.
