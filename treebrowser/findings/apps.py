from django.apps import AppConfig


class FindingsConfig(AppConfig):
    name = "treebrowser.findings"

    def ready(self) -> None:
        from treebrowser.corpora.changes import applied, on_signal, recut, updated

        on_signal(updated, "treebrowser.findings.renumbering.follow_new_ids")
        on_signal(recut, "treebrowser.findings.renumbering.follow_moved_nodes")
        on_signal(applied, "treebrowser.findings.following.follow_change_set")
