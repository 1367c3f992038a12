"""The files that learning management systems (LMS) export and import."""
