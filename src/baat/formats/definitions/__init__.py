"""The descriptions of all file formats. To add a format, add one module here.

Each module has a list ``FORMATS``, which the registry finds by itself. ``ContentType`` says what
the ``read`` and ``write`` of each kind of format take and give.

``baat --help`` imports these modules, and must not load NumPy. So a small format imports
``baat.corpus`` inside its functions. A large one keeps its functions in a module of their own, and
reaches them through ``LazyModule``.
"""
