from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "treebrowser.search"

    def ready(self) -> None:
        from treebrowser.corpora.changes import applied, on_signal

        on_signal(applied, "treebrowser.search.shards.follow_change_set")
