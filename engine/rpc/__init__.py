"""Calls between processes, as JSON: for the files' sandbox, plugins' processes and the broker's workers.

calls     messages, and a call's arguments, progress, result and errors
channel   messages over a socket
"""
