"""The workbench's database tables. Rows that are ``Tracked`` change only through ``history``.

Released migrations import ``Compact`` and ``_only_tags`` from here.
"""

from baat.web.models.accounts import LoginAttempt, User
from baat.web.models.base import Compact, Role, Tracked, Upload
from baat.web.models.changes import Change, Receipt, RefusedEdit, Revision
from baat.web.models.jobs import Job
from baat.web.models.lexicons import LexiconEntry, LexiconFile, WordReview
from baat.web.models.projects import (
    TAG_LINE,
    Membership,
    Project,
    TaggerVersion,
    TagsetDraft,
    _only_tags,
    json_of,
)
from baat.web.models.texts import (
    DOCUMENT_ROOM,
    FIRST_BIBLE_POSITION,
    GAP,
    Annotation,
    Batch,
    Document,
    Sentence,
    delimited,
)

__all__ = [
    "DOCUMENT_ROOM",
    "FIRST_BIBLE_POSITION",
    "GAP",
    "TAG_LINE",
    "Annotation",
    "Batch",
    "Change",
    "Compact",
    "Document",
    "Job",
    "LexiconEntry",
    "LexiconFile",
    "LoginAttempt",
    "Membership",
    "Project",
    "Receipt",
    "RefusedEdit",
    "Revision",
    "Role",
    "Sentence",
    "TaggerVersion",
    "TagsetDraft",
    "Tracked",
    "Upload",
    "User",
    "WordReview",
    "_only_tags",
    "delimited",
    "json_of",
]
