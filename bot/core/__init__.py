"""What every front shares: config, the command registry and the dispatcher."""
