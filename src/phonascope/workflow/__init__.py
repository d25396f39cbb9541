"""What the rules ask of the library: the plan of jobs, and the work of each."""
