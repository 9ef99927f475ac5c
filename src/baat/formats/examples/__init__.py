"""Numbered interlinear examples for a paper, laid out by the Leipzig Glossing Rules."""
