from django.urls import include, path

from treebrowser.editor.views import api, lists, pages

app_name = "editor"
_OF_A_SENTENCE = [
    path("versions/<int:number>/", pages.version, name="version"),
    path("picture.svg", pages.picture, name="picture"),
    path("dependencies.tex", pages.latex, name="latex"),
    path("record/", pages.record, name="record"),
    path("state/", api.state, name="state"),
    path("drawing/", api.drawing, name="drawing"),
    path("change/", api.change, name="change"),
    path("preview/", api.preview, name="preview"),
    path("choices/", api.choices, name="choices"),
    path("claim/", api.claim, name="claim"),
]
urlpatterns = [
    path("next/", lists.next_sentence, name="next"),
    path("sentences/<int:sentence_id>/", include(_OF_A_SENTENCE)),
]
