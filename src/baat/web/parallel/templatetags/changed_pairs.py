"""The notice that some pairs wait for a manager, for each screen that lists or exports pairs."""

from typing import Any

from django import template

from baat.web.parallel.core import rechecking

register = template.Library()


@register.inclusion_tag("parallel/changed-pairs-notice.html", takes_context=True)
def changed_pairs_notice(context: template.Context) -> dict[str, Any]:
    project = context["project"]
    return {"project": project, "number": rechecking.changed(project).count()}
