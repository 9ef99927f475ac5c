"""Gathering a language's text from web sites, politely and resumably."""

from baat.collection.crawling.client import Limits
from baat.collection.crawling.crawler import crawl
from baat.collection.crawling.journal import companions

__all__ = ["Limits", "companions", "crawl"]
