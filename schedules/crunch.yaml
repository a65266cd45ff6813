# For the days before a delivery: an update every two hours, days off too, with a digest when something has changed.
jobs:
  - {name: crunch, cron: "0 10-22/2 * * *", run: update, send: [all], days_off: true}
