"""Goes from a store to a better bundle in service, or leaves the service as it was.

`evidence` reads the store's exports, `candidate` trains on the train split, `comparison` judges on
the test split, and `service` promotes. `loop` is the order of these.
"""
