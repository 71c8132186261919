"""The built-in commands. Each module is a plugin, written on `bot.plugin` and the engine alone.

predict, spin, poem, segment   the four jobs
synonyms                       other words for one word
styles, stats                  choosing, training and describing a style
chain, daily                   a chat's shared poem; a poem each day
listen, schedule               a chat's listeners; stored jobs and time zones
account, help, paste           a user's data; /start and /help; what a pasted text gets
_tasks, _times, _places        no plugins: everyday names and the menu; times of day; time zones
"""
