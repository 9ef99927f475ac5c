"""One module for each screen. Each has its own ``urlpatterns``."""
