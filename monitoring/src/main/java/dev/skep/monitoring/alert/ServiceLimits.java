package dev.skep.monitoring.alert;

import java.time.Duration;
import java.util.List;

/**
 * What a kind of service takes.
 *
 * @param gap the least time between two messages
 * @param alerts the most that one message tells of
 * @param chatBytes the most text in one message, with some room to spare
 */
record ServiceLimits(Duration gap, int alerts, int chatBytes) {
  private static final int MANY = 500;

  static ServiceLimits of(AlertSettings.Type type) {
    return switch (type) {
      case EMAIL -> new ServiceLimits(Duration.ZERO, MANY, Integer.MAX_VALUE);
      // Programs read it, and expect one event in each request.
      case WEBHOOK -> new ServiceLimits(Duration.ZERO, 1, Integer.MAX_VALUE);
      // One a second, of up to 4,000 characters.
      case SLACK -> new ServiceLimits(Duration.ofSeconds(1), MANY, 3500);
      // 20 a minute, of 20,000 bytes. A robot that sends more is blocked for ten minutes.
      case DINGTALK -> new ServiceLimits(Duration.ofMillis(3100), MANY, 8000);
      // 100 a minute and 5 a second, of 20 KB.
      case FEISHU -> new ServiceLimits(Duration.ofMillis(620), MANY, 8000);
      // 20 a minute, of 2,048 bytes.
      case WECOM -> new ServiceLimits(Duration.ofMillis(3100), MANY, 1900);
    };
  }

  /** A message on as many of the first alerts as fit into one. */
  Digest fit(List<Alert> waiting) {
    return new Digest(waiting).shortenedTo(chatBytes);
  }
}
