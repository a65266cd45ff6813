# daybook's settings. The first values are guesses; `daybook setup` proposes better ones, and keeps your comments.
# After a change, `daybook rebuild --reread` brings the journals up to date.
format: {format}
# studio: Northlight
timezone: {zone}
# Whose name goes on the files and on what is done by hand.
{owner}
# The name in https://NAME.slack.com, so that links open in the right workspace.
# slack_workspace: northlight

# workdays: [mon, tue, wed, thu, fri]
# holidays: [2026-12-25, 2026-12-28..2026-12-31]
# approaching_days: 3   # a date this near is approaching
# silence_days: 3       # a request with no reply for this long is a problem
# lapse_days: 30        # a thread untouched for this long is no longer listed

# A project can also have:
#     client: Tern Foods
#     scope: [one 30-second film]
#     rounds_included: 2
#     items:   # its deliverables: video, model, image, document or other
#       - {{id: sc040, name: Scene 040, type: video, aliases: [sc40]}}
projects:
{projects}

# audience is internal, client or vendor. `project: null` is a chat that mixes projects; `ignore: true` leaves one out.
chats:
{chats}

# side is studio, client or vendor. Add `away: 2026-05-08..2026-05-17` to stop useless chasing.
people:
{people}

# Live chats, read by every pass: slack, telegram, discord, matrix, imap or folder. See docs/sources.md.
# sources:
#   - {{name: work, type: slack, token_env: SLACK_TOKEN}}
#   - {{name: drop, type: folder, path: inbox}}

# builtin works offline and reads English. `daybook setup` finds a language model.
reader: {{type: builtin}}

# Where digests go: slack, telegram, discord, matrix, mail or webhook. See docs/digests.md.
# outputs:
#   - {{name: producers, type: slack, url_env: DIGEST_URL, alerts: true}}
