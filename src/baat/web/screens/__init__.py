"""One folder for each screen. ``baat.web.registry`` lists them, and says what a folder holds."""
