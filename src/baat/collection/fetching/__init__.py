"""Public Bibles and treebanks, found by language and kept in a cache."""

from baat.collection.fetching.fetcher import Fetcher
from baat.collection.fetching.offers import Fetched, Licence, Offer
from baat.collection.fetching.workflow import FetchError, FetchResult, fetch

__all__ = ["FetchError", "FetchResult", "Fetched", "Fetcher", "Licence", "Offer", "fetch"]
