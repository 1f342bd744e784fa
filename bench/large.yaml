# yaml-language-server: $schema=../repos.schema.json
# Some of FeatureBench's repositories: npm run bench -- --only large --config bench/large.yaml
repos:
  - repo: pypa/packaging
    ref: 053c884615f2e83d80705251b447769ec2599653
  - repo: mwaskom/seaborn
    ref: f04b6cd5484267a0885d1fed068e99dff3a1b226
  - repo: fastapi/fastapi
    ref: c3f316b7e814667e8ee81e03a7330d00ee61e45c
  - repo: pypa/hatch
    ref: ed8e30bebf98f2fe4d70c18a32a50a8160c391cb
  - repo: sphinx-doc/sphinx
    ref: e44a40eb2f810558ccd9da1425421270ccb81351
  - repo: pytest-dev/pytest
    ref: df87db7b0462fb764ef73fa00561adf8ad047572
