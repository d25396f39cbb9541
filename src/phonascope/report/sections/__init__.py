"""One file for each section of the page. A section with nothing to show is left out."""
