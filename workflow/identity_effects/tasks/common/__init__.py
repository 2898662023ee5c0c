"""What tasks share: the data model, objectives, and choosing symbols."""
