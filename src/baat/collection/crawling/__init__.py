"""Collecting a language's text from web sites. A crawl obeys robots.txt, and can be continued."""

from baat.collection.crawling.crawler import CrawlResult, crawl
from baat.collection.crawling.journal import companions

__all__ = ["CrawlResult", "companions", "crawl"]
