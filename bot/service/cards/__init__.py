"""What each card says, and which messages a change calls for."""
