"""The Cxn and CxnElt layer: reading, merging, comparing and validating. Knows no Grew."""
