"""The parts of the workbench's stateful property test, which is web/test_stateful.py."""
