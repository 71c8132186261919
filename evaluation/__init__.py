"""Data sets, scoring, and every script that fits a weight. Nothing here ships in the wheel."""
