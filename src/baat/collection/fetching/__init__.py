"""Public Bibles and treebanks, found by language and kept in a cache."""

from baat.collection.fetching.fetcher import Fetcher
from baat.collection.fetching.offers import Fetched, Licence, Offer

__all__ = ["Fetched", "Fetcher", "Licence", "Offer"]
