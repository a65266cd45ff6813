# The coding agents' week on Friday, and their month on the first of the next, in sessions/retros.
jobs:
  - {name: retro, cron: "0 17 * * fri", run: retro}
  - {name: monthly-retro, cron: "0 9 1 * *", run: monthly-retro, days_off: true}
