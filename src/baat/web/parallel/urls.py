from django.urls import include, path

# Modules of `baat.web.parallel.views`.
SCREENS: list[str] = [
    "alignments",
    "browser",
    "catalogue",
    "export",
    "proofreading",
    "statistics",
    "tasks",
    "translating",
]

urlpatterns = [path("", include(f"baat.web.parallel.views.{name}")) for name in SCREENS]
