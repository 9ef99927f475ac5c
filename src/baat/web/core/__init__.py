"""What several screens share. ``templates`` and ``static`` hold the common parts of pages."""
