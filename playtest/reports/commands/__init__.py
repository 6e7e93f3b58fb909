"""What was asked, and its way to a results folder: arguments, plans, run, init and show."""
