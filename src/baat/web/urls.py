"""The URLs of the workbench. Each screen in ``registry`` adds its own."""

from django.urls import include, path
from django.views.i18n import JavaScriptCatalog, set_language

from baat.web import registry
from baat.web.core.pages import encoding_choice, errors, job_cards, refused
from baat.web.core.pages.access import public

urlpatterns = [
    path("words.js", public(JavaScriptCatalog.as_view()), name="javascript-catalog"),
    path("language/", public(set_language), name="language"),
    path("", include(refused)),
    path("p/<int:project>/", include(job_cards)),
    path("p/<int:project>/", include(encoding_choice)),
    *(path("", include(screen.views)) for screen in registry.OUTSIDE_PROJECTS),
    *(path("p/<int:project>/", include(screen.views)) for screen in registry.IN_PROJECTS),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
