description: Events by action. It waits for all of the month's days of dws.actions_daily.
schedule: "0 1 1 * *"

tasks:
  actions:
    aggregate:
      from: dws.actions_daily
      into: ads.actions_monthly
      by: [action]
      measures:
        events: sum(events)
        active_days: count(DISTINCT dt)
