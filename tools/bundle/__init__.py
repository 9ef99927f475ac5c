"""Make a folder that runs baat on a computer with no Python, no network and no administrator."""
