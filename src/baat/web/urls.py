from django.urls import include, path
from django.views.i18n import JavaScriptCatalog, set_language

from baat.web.access import public

# Modules of `baat.web.views`.
SITE = [
    "entry",
    "people",
    "projects",
    "refused",
]
PROJECT = [
    "adjudication",
    "batches",
    "audit",
    "documents",
    "downloads",
    "explore",
    "history",
    "home",
    "interview",
    "jobs",
    "lexicon",
    "progress",
    "members",
    "review",
    "search",
    "settings",
    "tagset",
]

urlpatterns = [
    path("words.js", public(JavaScriptCatalog.as_view()), name="javascript-catalog"),
    path("language/", public(set_language), name="language"),
    *(path("", include(f"baat.web.views.{name}")) for name in SITE),
    *(path("p/<int:project>/", include(f"baat.web.views.{name}")) for name in PROJECT),
    path("p/<int:project>/", include("baat.web.parallel.urls")),
]

handler400 = "baat.web.views.errors.bad"
handler403 = "baat.web.views.errors.forbidden"
handler404 = "baat.web.views.errors.missing"
handler500 = "baat.web.views.errors.broken"
