- id: ucxn-check
  name: ucxn annotate --check
  description: Fails if the construction layer of a CoNLL-U file is out of date.
  entry: ucxn annotate --check
  language: python
  files: \.conllup?$
  exclude: (^|/)not-to-release/
  require_serial: true
- id: ucxn-validate
  name: ucxn validate
  description: Fails if a Cxn or CxnElt value is malformed or points at nothing.
  entry: ucxn validate --errors-only
  language: python
  files: \.conllup?$
  exclude: (^|/)not-to-release/
  require_serial: true
