"""From rows to the items of a study: the draw, the shares and the reading aids."""
