# yaml-language-server: $schema=./repos.schema.json
# What `featcarve extract` reads when it is given no --repo.
repos:
  - repo: pallets/click
    ref: 2c8cd3ac958a7eb316d67f2d316c27086c4c0369
  - repo: pallets/jinja
    ref: 5ef70112a1ff19c05324ff889dd30405b1002044
  - repo: marshmallow-code/marshmallow
    ref: 341b927f219205704728c05cd61f04d7e9727523
  - repo: Textualize/rich
    ref: 42899d8a0a96b121a514516f4be9db44ff7aeaf3
  - repo: mahmoud/boltons
    ref: 967864f89791509f9eb36b22b4579d36b72a6df2
  - repo: andialbrecht/sqlparse
    ref: 60cdc649726bf1bc4f1b336050560b336da715ec
