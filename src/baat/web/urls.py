from django.urls import include, path
from django.views.i18n import JavaScriptCatalog

from baat.web.access import public

# Modules of `baat.web.views`.
SITE = [
    "entry",
    "projects",
]
PROJECT = [
    "documents",
    "downloads",
    "home",
    "jobs",
    "review",
    "settings",
    "tagset",
]

urlpatterns = [
    path("words.js", public(JavaScriptCatalog.as_view()), name="javascript-catalog"),
    *(path("", include(f"baat.web.views.{name}")) for name in SITE),
    *(path("p/<int:project>/", include(f"baat.web.views.{name}")) for name in PROJECT),
]

handler400 = "baat.web.views.errors.bad"
handler403 = "baat.web.views.errors.forbidden"
handler404 = "baat.web.views.errors.missing"
handler500 = "baat.web.views.errors.broken"
