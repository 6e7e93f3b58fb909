"""Making a strategy better by playing."""
