"""What a model's free text gives as its answer. Every pattern here is bounded, so that time is linear in a reply."""
