"""The bundled pattern files, installed as `ucxn.patterns`."""
