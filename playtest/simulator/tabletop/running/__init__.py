"""What every such game runs on. Its translated rules and the author's own Python call these same functions."""
