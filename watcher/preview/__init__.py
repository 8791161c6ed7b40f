"""What a watch would keep, how its rules would have done, and which rule to add. Nothing is recorded."""
