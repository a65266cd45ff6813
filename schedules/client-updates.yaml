# A draft of each client's status update, sent to your own outputs on Thursday.
# To send one to the client, name its `project` and an output that has `audience: client`.
jobs:
  - {name: client-updates, cron: "0 14 * * thu", run: client-update, send: [all]}
