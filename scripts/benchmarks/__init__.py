"""One module for each benchmark, with `run(bench)`; frame.py is what they share."""
