"""From an update to its answer, in the order of its trip.

intake         filters and stores updates before they are confirmed
sender_queues  keeps each sender's updates in order
answers        sees a stored update through: has it routed and run, draws the reply, and drops it
handlers       finds the interaction that a message, an edit or a press belongs to
pastes         joins a paste that the sender's app cut up
parse          what the messages ask for
runner         runs or cancels a request, whether for a chat or a placeholder
quarantine     sets aside a poison message
groups         admins, privacy mode, the introduction, and a group's moving
"""
