"""`callwright batch`: an agent over the rows of a file. command.py has the steps in order."""
