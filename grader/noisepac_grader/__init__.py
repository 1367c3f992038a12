"""The grader. Worker processes import this package too, so it imports nothing itself."""
