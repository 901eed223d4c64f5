from django.http import HttpResponse


def refusal(reason: str, status: int = 400) -> HttpResponse:
    """The page's script shows the reason beside the form that was sent."""
    return HttpResponse(reason, "text/plain; charset=utf-8", status)
