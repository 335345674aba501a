description: Events by action and system. It waits for all of the day's hours of ods.events.
schedule: "30 0 * * *"

tasks:
  actions:
    aggregate:
      from: ods.events
      into: dws.actions_daily
      by: [action, device.os AS os]
      measures:
        events: count(*)
        users: count(DISTINCT user_id)
