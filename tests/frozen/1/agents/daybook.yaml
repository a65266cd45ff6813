format: 1
timezone: UTC
owner: mara
