"""People's accounts: signing in, passwords and roles."""
