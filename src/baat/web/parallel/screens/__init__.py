"""One folder for each screen of the parallel corpus. ``baat.web.registry`` lists them."""
