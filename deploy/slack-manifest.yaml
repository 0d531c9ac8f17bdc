# Paste this at https://api.slack.com/apps > Create New App > From a manifest.
display_information:
  name: copom
  description: Answers from the Copom's atas, comunicados and the Focus survey, citing the sentence.
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: copom
    always_online: false
  slash_commands:
    - command: /copom-gap
      description: Copom × Focus, para uma reunião ou um período
      usage_hint: "[280 | jun/26 | próxima | 2024 | ajuda]"
      should_escape: false
oauth_config:
  scopes:
    bot:
      - app_mentions:read # questions in channels
      - im:history # questions in direct messages
      - chat:write # replies and digests
      - commands # /copom-gap
      - reactions:write # the sign that a question is in hand
      - channels:history # finding our own post after a crash or a timeout, so as not to repeat it
      - groups:history # the same in private channels
      - channels:read # whether a channel is shared with another organisation, before sharing to it
      - groups:read # the same for private channels
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - message.im
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
