"""A message as questions and remarks, and how each leans on what came before."""
