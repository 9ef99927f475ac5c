"""What a team gives to others: a dictionary, a spelling checker and a published data set."""
