# The week's summary on Friday, and a fresh review of each project to go with it.
jobs:
  - {name: reviews, cron: "45 16 * * fri", run: incident}
  - {name: week, cron: "0 17 * * fri", run: week, send: [all]}
