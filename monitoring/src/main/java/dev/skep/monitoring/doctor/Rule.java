package dev.skep.monitoring.doctor;

import java.util.List;

/** Looks at one attempt for one kind of trouble. */
interface Rule {
  List<Advice> examine(Evidence evidence);
}
