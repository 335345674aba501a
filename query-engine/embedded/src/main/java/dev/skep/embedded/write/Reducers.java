package dev.skep.embedded.write;

import dev.skep.embedded.session.HiveSettings;
import dev.skep.embedded.session.SessionState;

/**
 * The number of reducers by Hive's rule. Here a reducer is one stream of output.
 *
 * @param asked whether the user's settings ask for more than Hive's defaults would give
 * @param bytesEach what one reducer is meant to take
 */
record Reducers(int count, boolean asked, long bytesEach) {
  private static final long DEFAULT_BYTES = 256_000_000;

  static Reducers of(SessionState session, long inputBytes) {
    long bytesEach = session.get(HiveSettings.BYTES_PER_REDUCER);
    int fixed = session.get(HiveSettings.REDUCERS);
    long needed = inputBytes / bytesEach + (inputBytes % bytesEach == 0 ? 0 : 1);
    int count =
        fixed > 0
            ? fixed
            : (int) Math.max(1, Math.min(session.get(HiveSettings.MAX_REDUCERS), needed));
    return new Reducers(count, areAsked(session), Math.max(bytesEach, inputBytes / count));
  }

  static boolean areAsked(SessionState session) {
    return session.get(HiveSettings.REDUCERS) > 0
        || session.get(HiveSettings.BYTES_PER_REDUCER) < DEFAULT_BYTES;
  }
}
