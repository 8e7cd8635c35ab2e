"""The block `.ucxn.bridges.udapi.Annotate`. Udapi looks for it in the module `annotate`."""
