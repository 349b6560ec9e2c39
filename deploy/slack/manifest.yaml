# A Slack app for driftwatch. Paste it at https://api.slack.com/apps, under
# "Create New App", "From a manifest". docs/notifiers.md has the rest of the set-up.
display_information:
  name: driftwatch
  description: Pages on-call when a production LLM system has really got worse.
features:
  bot_user:
    display_name: driftwatch
    always_online: false
  slash_commands:
    - command: /driftwatch
      description: Show how each watch stands
      usage_hint: status [watch]
      should_escape: false
oauth_config:
  scopes:
    # The app reads no messages, and writes only where it was invited.
    bot:
      - chat:write        # for `bot_token`
      - commands          # for /driftwatch
      - incoming-webhook  # for `webhook_url`
settings:
  # Clicks and commands come over a connection that driftwatch opens with `app_token`,
  # so neither has a request URL.
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  # Rotated tokens last 12 hours, and driftwatch does not refresh them.
  token_rotation_enabled: false
