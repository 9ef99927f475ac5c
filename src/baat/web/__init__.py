"""The workbench: a Django application that keeps projects and calls the library."""
