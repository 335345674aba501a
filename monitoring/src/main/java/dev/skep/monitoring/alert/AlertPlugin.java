package dev.skep.monitoring.alert;

import dev.skep.server.ServerContext;
import dev.skep.server.ServerPlugin;

/** Alerts as a part of {@code skep serve}. */
public final class AlertPlugin implements ServerPlugin {
  @Override
  public Running start(ServerContext server) {
    return Alerts.start(server.project(), server.ledger(), server.console());
  }
}
