from django.urls import path

from treebrowser.corpora.views import change_sets, corpora

app_name = "corpora"
urlpatterns = [
    path("settings/", corpora.settings, name="settings"),
    path("settings/delete/", corpora.delete, name="delete"),
    path("change-sets/", change_sets.change_sets, name="change_sets"),
    path("change-sets/<int:change_set_id>/", change_sets.change_set, name="change_set"),
    path("change-sets/<int:change_set_id>/undo/", change_sets.undo, name="undo"),
    path("change-sets/<int:change_set_id>/tick/", change_sets.tick, name="tick"),
    path("change-sets/<int:change_set_id>/tally/", change_sets.tally, name="tally"),
    # Links to these may stand in notes and bookmarks.
    path("batches/", change_sets.former_address),
    path("batches/<int:change_set_id>/", change_sets.former_address),
]
