"""Listeners: commands that a plain message triggers.

routing    hands a chat's messages to the listeners that match them
patterns   their regular expressions, matched under a time limit
"""
