package dev.skep.embedded.metastore;

import dev.skep.embedded.metastore.client.ObjectName;

/** Ends the planning of a commit when another writer has changed something that it relies on. */
final class LostRace extends RuntimeException {
  LostRace(ObjectName what) {
    super("Another writer changed " + what + " first, so nothing was written. Run it again.");
  }
}
