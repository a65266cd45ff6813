# Paste this into "Create New App", "From a manifest" at https://api.slack.com/apps. See sources.md.
display_information:
  name: daybook
  description: Keeps the studio's journal from the channels that it is invited to
features:
  bot_user:
    display_name: daybook
    always_online: false
oauth_config:
  scopes:
    bot:
      - channels:history
      - channels:read
      - chat:write # only for digests
      - groups:history
      - groups:read
      - users:read
settings:
  org_deploy_enabled: false
  socket_mode_enabled: false
  token_rotation_enabled: false
