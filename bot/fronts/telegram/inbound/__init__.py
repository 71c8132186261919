"""From an update to a request, in the order of its trip.

intake         filters and stores updates before they are confirmed
sender_queues  a FIFO for each sender
handlers       answers a message, an edit or a press
pastes         joins a paste that the sender's app cut up
parse          what the messages ask for
admission      fetches the file and dispatches
quarantine     sets aside a poison message
inline         inline queries, which are never stored
"""
