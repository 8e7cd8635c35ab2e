"""The catalogue of UD treebanks and the demo, installed as `ucxn.treebanks`."""
