"""Settings. Users choose only TREEBROWSER_HOME, TREEBROWSER_URL and DATABASE_URL."""

from datetime import timedelta

from treebrowser import environment
from treebrowser.assets import ASSETS, static_fingerprint
from treebrowser.home import open_home

HOME, SECRET_KEY = open_home()
DEBUG = False

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
PUBLIC_URL = ""
if _public := environment.public_address():
    PUBLIC_URL = _public.geturl()
    ALLOWED_HOSTS = [environment.host_in_url(_public.hostname or "")]
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    # Under the year that browsers' preload lists ask for, so that a host can be given up again.
    SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

DATABASES = {"default": environment.database(HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "conversion",
    "treebrowser.ui",
    "treebrowser.jobs",
    "treebrowser.corpora",
    "treebrowser.accounts",
    "treebrowser.review",
    "treebrowser.editor",
    "treebrowser.search",
    "treebrowser.findings",
    "treebrowser.rules",
    "treebrowser.exchange",
    "treebrowser.studies",
    "treebrowser.operations",
    "treebrowser.accounts.admin_app.AdminConfig",
    "axes",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "treebrowser.ui.middleware.security_headers",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    # Before the token is checked: a browser that has lost its login may have lost that as well.
    "treebrowser.accounts.middleware.LoginRequiredMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "treebrowser.ui.submissions.OnceMiddleware",
    "treebrowser.ui.waiting.WaitMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "treebrowser.urls"
CSRF_FAILURE_VIEW = "treebrowser.ui.errors.expired_form"
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = LOGIN_URL
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]

# Per username and address together, so that nobody can lock a colleague out from elsewhere. The
# address is REMOTE_ADDR, which the server takes from a reverse proxy only if told to trust it.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "treebrowser.ui.templatetags.ui",
                "treebrowser.corpora.templatetags.namesakes",
            ],
        },
    }
]
FORM_RENDERER = "treebrowser.ui.forms.Renderer"

# Browsers keep the files, or each sentence would ask for sixty of them. An upgrade moves them all.
STATIC_URL = f"static/{static_fingerprint()}/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 365 * 24 * 60 * 60

DATA_UPLOAD_MAX_NUMBER_FILES = 1_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "ERROR"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
