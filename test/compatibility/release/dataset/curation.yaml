# Decisions about this dataset. Edit them here or with "featcarve curate": comments are kept.
# To stop grading a flaky test in every task of a repository:
#
# quarantine:
#   owner/name:
#     - test: tests/test_clock.py::test_now
#       why: fails around midnight

format: 1
tasks:
  examples__kitty.78167357.Schedule.d89affec.lv1:
    decision: reject
    why: kept out, to have a rejection
  examples__kitty.78167357.settling.4c231786.lv1:
    decision: accept
