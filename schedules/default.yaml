# A plan and a digest in the morning, two updates, and the list for tomorrow in the evening.
# `daybook daemon` runs these, and so does `daybook run due`. Times are the studio's, and days off are skipped.
# `all` is every output in daybook.yaml that is not a client's.
jobs:
  - {name: morning, cron: "30 8 * * *", run: morning, send: [all]}
  - {name: update, cron: "0 12,15 * * *", run: update}
  - {name: evening, cron: "0 18 * * *", run: evening}
