"""A notice that some pairs need a manager's check, for screens that list or export pairs."""

from typing import Any

from django import template

from baat.web.parallel.core import rechecking

register = template.Library()


@register.inclusion_tag("parallel/changed-pairs-notice.html", takes_context=True)
def changed_pairs_notice(context: template.Context) -> dict[str, Any]:
    project = context["project"]
    return {"project": project, "number": rechecking.changed(project).count()}
