"""What the bot's owners can do in chat. `frostline users` does the same on the command line.

commands  /users, /access, /allow, /ban, /unban and /erase
gate      turns strangers away, or takes their request to the owners
"""
