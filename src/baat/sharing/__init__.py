"""What a team gives to others, such as a published data set."""
