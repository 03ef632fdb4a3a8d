"""Questions about a solution that take more runs or more fits to answer."""
