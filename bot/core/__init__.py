"""What every front shares: config, the command registry and the dispatcher.

app, services         put the parts together; `blocking` serves callers with no event loop
config, config_file   the settings; `logs` keeps secrets and users' text out of the log
registry              the commands and listeners that can be used now
dispatcher            a request's trip; `caller` says who asks, and `errors` why it is refused
policy/               access control, rate limits and confirmations
scheduling/           where a request waits
context/              what a command runs with
chat/, conversation   what typed lines mean; one person's chat
listeners/            commands that a plain message triggers
jobs/, housekeeping   stored jobs; erasing what is past its retention
isolation/, broker/   plugins' processes; workers on other machines
"""
