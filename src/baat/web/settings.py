"""Django's settings. All that varies comes from the workspace."""

import hashlib

from baat.web import registry
from baat.web.workspace import Workspace

WORKSPACE = Workspace.current()
MAX_UPLOAD = 200 << 20  # 200 MiB.

SECRET_KEY = WORKSPACE.secret
DEBUG = False
ALLOWED_HOSTS = ["*"]  # `AccessMiddleware` checks hosts: this cannot say "any IP address".
ROOT_URLCONF = "baat.web.urls"
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.humanize",
    "baat.web",
    "baat.web.parallel",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "baat.web.core.pages.access.AccessMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "baat.web.core.pages.submissions.SubmissionMiddleware",
]
# In a cookie, a message would be lost with the first answer to a double click.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "OPTIONS": {
            "loaders": [
                (
                    "django.template.loaders.cached.Loader",
                    ["baat.web.core.pages.template_loader.Loader"],
                )
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "baat.web.core.pages.navigation.context",
            ],
        },
    }
]

FORM_RENDERER = "baat.web.core.pages.forms.Renderer"

DATABASES = {
    "default": WORKSPACE.database_settings() | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "web.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "login"

# Browsers share cookies between the ports of one host, so each workspace names its own.
_COOKIE_SUFFIX = hashlib.sha256(f"cookie {SECRET_KEY}".encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"baat-session-{_COOKIE_SUFFIX}"
CSRF_COOKIE_NAME = f"baat-csrf-{_COOKIE_SUFFIX}"
SESSION_COOKIE_AGE = 30 * 24 * 3600
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = WORKSPACE.url.startswith("https:")
CSRF_TRUSTED_ORIGINS = [WORKSPACE.url] if WORKSPACE.url else []
CSRF_FAILURE_VIEW = "baat.web.core.pages.errors.csrf_failure"
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if SESSION_COOKIE_SECURE else 0
DATA_UPLOAD_MAX_NUMBER_FILES = 300
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
FILE_UPLOAD_PERMISSIONS = 0o600

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français")]
LANGUAGE_COOKIE_NAME = "baat-language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
# Only these folders are served. They hold no Python and no templates.
STATICFILES_DIRS = list(registry.subfolders("static").items())
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"terminal": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "loggers": {
        name: {"handlers": ["terminal"], "propagate": False} for name in ("django", "waitress")
    },
}
