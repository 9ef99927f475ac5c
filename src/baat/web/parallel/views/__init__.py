"""The screens. Each module has its ``urlpatterns``, and is named in ``parallel.urls``."""
