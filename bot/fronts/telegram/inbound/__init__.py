"""From an update to a request, in the order of its trip.

intake         filters and stores updates before they are confirmed
sender_queues  a FIFO for each sender
cancelling     stops a running request
handlers       finds the interaction that a message, an edit or a press belongs to
pastes         joins a paste that the sender's app cut up
parse          what the messages ask for
answers        runs the request and draws the reply
callers        who asks, in the core's terms
admission      fetches the file and dispatches
quarantine     sets aside a poison message
groups         admins, privacy mode and the introduction
"""
