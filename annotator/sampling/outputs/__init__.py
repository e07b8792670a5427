"""Items for judging, made from prompts with an output by each system."""
