"""From a reply to messages.

layout    cuts a reply into pieces that fit a message
keyboard  buttons as an inline keyboard
spoilers  hides an answer to what was hidden
sender    sends the pieces, or edits an earlier answer
progress  what shows while a request runs
articles  text as an inline result
refusals  why an update gets no answer
"""
